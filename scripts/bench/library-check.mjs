// Prints the rule of each finding of `check()`. The argument is the URL of the library's entry point.
const { check } = await import(process.argv[2]);

console.log(
  check()
    .findings.map(({ rule }) => rule)
    .join('\n'),
);
