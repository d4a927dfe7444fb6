// The browser build has the same API, without config files. For those the default build loads `node:module`, which is slow.
declare module 'yargs-parser/browser' {
  import parse from 'yargs-parser';

  export default parse;
}
