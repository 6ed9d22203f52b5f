import { LineCounter } from 'yaml';
import type { z } from 'zod';
import { normalizeWord } from '../core/words.js';
import { InputError, type Position, refuse } from './error.js';
import { checkSize } from './files.js';
import { type Complaints, parseSyntax } from './syntax.js';
import { type Tree, treeOf } from './tree.js';

export type Path = readonly PropertyKey[];

export interface Place extends Position {
  /** What is written there, on one line. */
  readonly text: string;
}

export interface Input<Value> {
  readonly value: Value;
  /** Where a path's entry is written, or else the nearest thing that holds it. */
  placeOf(path: Path): Place;
}

/**
 * Reads YAML or JSON, or throws an `InputError` with all of its problems. Every scalar reaches the schema as text, or
 * as null when empty, so that `007` and `1.10` stay as typed: build the schema from the fields of `fields.ts`.
 */
export function parseInput<Value>(written: string, file: string, schema: z.ZodType<Value>): Input<Value> {
  checkSize(file, Buffer.byteLength(written));
  const text = written.replace(/^\ufeff+/, '').replace(/\r\n?/g, '\n');
  if (text.includes('\0')) refuse(file, 'is not UTF-8 text; save it with the encoding UTF-8');
  const lines = new LineCounter();
  const found: { offset: number; cause: string }[] = [];
  const positionOf = (offset: number): Position => {
    const { line, col } = lines.linePos(offset);
    return { line, column: col };
  };
  const failure = () => {
    // A mistake under an anchor is met once for each alias.
    const distinct = [...new Map(found.map((each) => [`${each.offset} ${each.cause}`, each])).values()];
    distinct.sort((a, b) => a.offset - b.offset);
    return new InputError(distinct.map(({ offset, cause }) => ({ file, at: positionOf(offset), cause })));
  };
  const complaints: Complaints = {
    add: (offset, cause) => found.push({ offset, cause }),
    stop(offset, cause) {
      found.push({ offset, cause });
      throw failure();
    },
  };

  const root = parseSyntax(text, lines, complaints);
  if (found.length > 0) throw failure();
  const tree = treeOf(root ?? complaints.stop(0, 'the file is empty'), complaints);
  const result = schema.safeParse(tree.value);
  for (const issue of result.error?.issues ?? []) report(issue, tree, complaints);
  if (!result.success || found.length > 0) throw failure();
  return {
    value: result.data,
    placeOf(path) {
      const { keyStart, start, end } = find(tree, path);
      const from = keyStart ?? start;
      return { ...positionOf(from), text: text.slice(from, end).replace(/\s+/g, ' ').trim() };
    },
  };
}

function report(issue: z.core.$ZodIssue, root: Tree, complaints: Complaints): void {
  const tree = find(root, issue.path);
  if (issue.code === 'unrecognized_keys') {
    const causes = issue.message.split('\n');
    for (const [index, key] of issue.keys.entries()) {
      complaints.add(find(tree, [key]).keyStart ?? tree.start, causes[index] ?? issue.message);
    }
    return;
  }
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    // Of `oneOrList`, only the form that was written matters.
    const meant = (Array.isArray(tree.value) && issue.errors.at(-1)) || issue.errors[0] || [];
    for (const each of meant) report({ ...each, path: [...issue.path, ...each.path] }, root, complaints);
    return;
  }
  const keys = issue.path.filter((part) => typeof part === 'string').slice(-2);
  const offset = tree.value === null || tree.parts ? (tree.keyStart ?? tree.start) : tree.start;
  complaints.add(offset, keys.length === 0 ? issue.message : `${keys.join('.')}: ${issue.message}`);
}

/** A path names keys as the schema spells them. Short forms leave out levels, which are skipped. */
function find(root: Tree, path: Path): Tree {
  let tree = root;
  for (const key of path) {
    if (typeof key === 'symbol' || !tree.parts) break;
    const part = tree.parts.get(key) ?? byNormalKey(tree).get(normalizeWord(`${key}`));
    if (part) tree = part;
    else if (typeof key === 'string') break;
  }
  return tree;
}

const normalParts = new WeakMap<Tree, ReadonlyMap<string, Tree>>();

/** The first spelling of a key is the one that was read. */
function byNormalKey(tree: Tree): ReadonlyMap<string, Tree> {
  const parts =
    normalParts.get(tree) ??
    new Map([...(tree.parts ?? [])].reverse().map(([key, part]) => [normalizeWord(`${key}`), part]));
  normalParts.set(tree, parts);
  return parts;
}
