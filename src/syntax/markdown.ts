import { type Node, Parser } from 'commonmark';
import { findAllMatches } from '../util/matches.ts';
import { BYTE_ORDER_MARK, type Range } from './document.ts';

/** A part of a Markdown file. An offset in `text` plus `start` is the offset in the file. */
export interface Excerpt extends Range {
  readonly text: string;
}

/** The `text` of a code block is its content, with the `>` of each enclosing block quote replaced by a space. */
export type MarkdownBlock = Excerpt &
  (
    | { readonly type: 'heading'; readonly depth: number }
    | { readonly type: 'prose'; readonly inlineCode: readonly Excerpt[] }
    | { readonly type: 'code'; readonly language: string; readonly meta: string; readonly isQuoted: boolean }
  );

/** An escape, a code span with its delimiter in group 1, or backticks that open none. */
const CODE_SPAN = /\\.|(`+)(?!`).*?[^`]\1(?!`)|`+/gs;

/** A file with the offset at which each line starts. */
interface Source {
  readonly text: string;
  readonly lineStarts: readonly number[];
}

/** Returns the text from the start of `node` to the end of its last line, without trailing whitespace. */
function toExcerpt({ text, lineStarts }: Source, { sourcepos: [[line, column], [endLine]] }: Node): Excerpt {
  const start = (lineStarts[line - 1] ?? 0) + column - 1;
  const content = text.slice(start, lineStarts[endLine]).trimEnd();
  return { start, end: start + content.length, text: content };
}

function toCodeBlock(source: Source, node: Node, isQuoted: boolean): MarkdownBlock {
  const { info, literal, sourcepos } = node;
  // Only a fenced block has an info string. Its content starts on the next line.
  const firstLineIndex = sourcepos[0][0] - Number(info === null);
  const start =
    info === null ? toExcerpt(source, node).start : (source.lineStarts[firstLineIndex] ?? source.text.length);
  const lineCount = (literal ?? '').split('\n').length - 1;
  const lines = source.text.slice(start, source.lineStarts[firstLineIndex + lineCount]).replace(/\n$/, '');
  const text = isQuoted ? lines.replace(/^[ \t>]+/gm, (prefix) => prefix.replaceAll('>', ' ')) : lines;
  const [, language = '', meta = ''] = /^([^ \t]*)[ \t]*(.*)/s.exec(info ?? '') ?? [];
  return { type: 'code', start, end: start + text.length, text, language: language.toLowerCase(), meta, isQuoted };
}

function listInlineCode(paragraph: Excerpt): Excerpt[] {
  return findAllMatches(CODE_SPAN, paragraph.text).flatMap(({ 0: span, 1: delimiter, index }) => {
    if (!delimiter) return [];
    const start = paragraph.start + index + delimiter.length;
    const text = span.slice(delimiter.length, -delimiter.length);
    return { start, end: start + text.length, text };
  });
}

function toBlock(source: Source, node: Node, isQuoted: boolean): MarkdownBlock | undefined {
  if (node.type === 'code_block') return toCodeBlock(source, node, isQuoted);
  if (node.type === 'heading') return { ...toExcerpt(source, node), type: 'heading', depth: node.level };
  if (node.type !== 'paragraph' && node.type !== 'html_block') return undefined;
  const excerpt = toExcerpt(source, node);
  return { ...excerpt, type: 'prose', inlineCode: node.type === 'paragraph' ? listInlineCode(excerpt) : [] };
}

/** Returns the headings, paragraphs, HTML blocks and code blocks of `markdown` in source order, at any nesting depth. */
export function parseMarkdown(markdown: string): MarkdownBlock[] {
  // The parser would treat a byte-order mark as text.
  const text = markdown.startsWith(BYTE_ORDER_MARK) ? ` ${markdown.slice(1)}` : markdown;
  const lineEnds = findAllMatches(/\r\n?|\n/g, text).map(({ 0: ending, index }) => index + ending.length);
  const source = { text, lineStarts: [0, ...lineEnds] };
  // Inline nodes have no positions, so that phase of the parser is skipped.
  const walker = Object.assign(new Parser(), { processInlines: () => undefined })
    .parse(text)
    .walker();
  const blocks: MarkdownBlock[] = [];
  let quoteDepth = 0;
  for (let step = walker.next(); step; step = walker.next()) {
    if (step.node.type === 'block_quote') quoteDepth += step.entering ? 1 : -1;
    const block = step.entering && toBlock(source, step.node, quoteDepth > 0);
    if (block) blocks.push(block);
  }
  return blocks;
}
