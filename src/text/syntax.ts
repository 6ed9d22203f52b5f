import { Composer, type CST, isScalar, Lexer, type LineCounter, type ParsedNode, Parser, type YAMLError } from 'yaml';

export const DEEPEST_NESTING = 64;
export const MOST_ENTRIES = 50_000;

/** Problems are placed by their offset in the text. */
export interface Complaints {
  add(offset: number, cause: string): void;
  /** Adds one that ends the reading. */
  stop(offset: number, cause: string): never;
}

const QUOTE_IT = 'if this is text, put it in quotes';
const PLAINER: Partial<Record<YAMLError['code'], (message: string) => string>> = {
  BLOCK_AS_IMPLICIT_KEY: () =>
    'a second "key:" inside this value; check the indentation, or put text that has ": " in quotes',
  MULTILINE_IMPLICIT_KEY: () => 'this is not "key: value"; check for a missing colon, space or indentation',
  BAD_SCALAR_START: (message) => `${message}; ${QUOTE_IT}`,
  TAG_RESOLVE_FAILED: () => `"!" starts a YAML tag, and none is used here; ${QUOTE_IT}`,
};

const TABBED = 'a tab indents this line, and YAML allows only spaces there';

/** What a line that YAML rejects most likely suffers from. The parser's own message names only a symptom. */
const SUSPECTS: readonly (readonly [RegExp, string])[] = [
  [/^\s*\/\//, 'a comment starts with #, not with //'],
  [/^ *\u00a0|[:-]\u00a0/, 'this line has a no-break space where YAML needs a plain one'],
  [/^ *```/, 'this is a Markdown fence; take it out'],
];

/** The one document of a YAML or JSON text. Its scalars are all text or null: what they mean is the schema's to say. */
export function parseSyntax(text: string, lines: LineCounter, complaints: Complaints): ParsedNode | undefined {
  const composer = new Composer({
    schema: 'failsafe',
    customTags: ['null'],
    resolveKnownTags: false,
    // The library's own check is quadratic.
    uniqueKeys: false,
  });
  const roots: ParsedNode[] = [];
  for (const { contents, errors, warnings, range } of composer.compose(tokens(text, lines, complaints), true)) {
    for (const [offset, cause] of explain([...errors, ...warnings], text, lines)) complaints.add(offset, cause);
    if (contents === null || (isScalar(contents) && contents.value === null)) continue;
    if (roots.push(contents) > 1) complaints.stop(range[0], 'a second document starts here; give each its own file');
  }
  return roots[0];
}

/** A line's first error is the cause of its others, and a suspect line throws the parser off for those that follow. */
function explain(errors: YAMLError[], text: string, lines: LineCounter): (readonly [number, string])[] {
  const all: (readonly [number, string])[] = [];
  const suspected: typeof all = [];
  let lastLine = 0;
  for (const { code, message, pos } of errors.sort((a, b) => a.pos[0] - b.pos[0])) {
    const { line } = lines.linePos(pos[0]);
    if (line === lastLine) continue;
    lastLine = line;
    const written = text.slice(lines.lineStarts[line - 1], lines.lineStarts[line]);
    const suspect = code === 'TAB_AS_INDENT' ? TABBED : SUSPECTS.find(([pattern]) => pattern.test(written))?.[1];
    if (suspect) suspected.push([pos[0], suspect]);
    all.push([pos[0], PLAINER[code]?.(message) ?? message]);
  }
  return suspected.length > 0 ? suspected : all;
}

function* tokens(text: string, lines: LineCounter, complaints: Complaints): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document and the scalar in hand.
    if (parser.stack.length > DEEPEST_NESTING + 2) {
      complaints.stop(parser.offset, `nested deeper than the limit of ${DEEPEST_NESTING} levels`);
    }
    if (isOverfull(parser.stack.at(-1))) {
      complaints.stop(
        parser.offset,
        `more than the limit of ${MOST_ENTRIES} steps or other entries in one list or mapping`,
      );
    }
  }
  yield* parser.end();
}

/** A last comma or comment makes an item too, but no entry. */
function isOverfull(token: CST.Token | undefined): boolean {
  const item = token && 'items' in token ? token.items[MOST_ENTRIES] : undefined;
  return (
    item !== undefined && Boolean(item.key ?? item.value ?? item.start.some(({ type }) => type === 'seq-item-ind'))
  );
}
