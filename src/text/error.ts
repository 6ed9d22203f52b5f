import { DispatchError } from '../core/errors.js';

/** Lines and columns count from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export interface Problem {
  readonly file: string;
  /** Absent when the problem is with the whole file. */
  readonly at?: Position;
  readonly cause: string;
}

/** Something that a person wrote cannot be used. The message has one line for each problem. */
export class InputError extends DispatchError {
  constructor(readonly problems: readonly Problem[]) {
    super(problems.map(lineFor).join('\n'));
  }
}

export function refuse(file: string, cause: string, at?: Position): never {
  throw new InputError([{ file, at, cause }]);
}

function lineFor({ file, at, cause }: Problem): string {
  return visible(`${file}${at ? `:${at.line}:${at.column}` : ''}: ${cause}`);
}

/** A file's text must not steer the terminal, and a character that cannot be seen may be the very cause. */
function visible(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\u00a0\u2028\u2029]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);
}
