import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type YAMLMap } from 'yaml';
import { isMapping } from '../core/mapping.js';
import { quote } from '../core/words.js';
import { MOST_BYTES } from './files.js';
import { type Complaints, DEEPEST_NESTING } from './syntax.js';

/** A plain value, with where it and its parts were written. Aliases and merge keys are resolved. */
export interface Tree {
  readonly value: unknown;
  readonly start: number;
  readonly end: number;
  /** Where its key starts, in a mapping. */
  readonly keyStart?: number;
  readonly parts?: ReadonlyMap<string | number, Tree>;
  /** Its characters and its levels, with every alias written out. */
  readonly size: number;
  readonly depth: number;
}

/** One linear pass. The library's own conversion keeps no positions, and scans the document for each alias. */
export function treeOf(root: ParsedNode, complaints: Complaints): Tree {
  const anchors = new Map<string, Tree>();
  let copied = 0;

  function convert(node: ParsedNode): Tree {
    const [start, end] = node.range;
    if (isAlias(node)) {
      const target =
        anchors.get(node.source) ??
        complaints.stop(start, `no complete anchor &${node.source} comes before this; if it is text, put it in quotes`);
      copied += target.size;
      if (copied > MOST_BYTES) complaints.stop(start, 'the aliases stand for more text than a file may hold');
      return { ...target, start, end };
    }
    const tree = isScalar(node) ? { value: node.value, start, end, size: end - start + 1, depth: 0 } : collect(node);
    if (node.anchor) anchors.set(node.anchor, tree);
    return tree;
  }

  function collect(node: ParsedNode): Tree {
    const [start, end] = node.range;
    const parts: ReadonlyMap<string | number, Tree> = isSeq(node)
      ? new Map(node.items.map((item, index) => [index, convert(item)]))
      : entriesOf(node as YAMLMap.Parsed);
    let size = 1;
    let depth = 1;
    for (const [key, part] of parts) {
      size += part.size + (typeof key === 'string' ? key.length : 0);
      depth = Math.max(depth, part.depth + 1);
    }
    if (depth > DEEPEST_NESTING) complaints.stop(start, `nested deeper than the limit of ${DEEPEST_NESTING} levels`);
    const entries = [...parts].map(([key, part]) => [key, part.value] as const);
    const value = isMap(node) ? Object.fromEntries(entries) : entries.map(([, item]) => item);
    return { value, start, end, parts, size, depth };
  }

  function entriesOf(node: YAMLMap.Parsed): Map<string | number, Tree> {
    const entries = new Map<string | number, Tree>();
    const merged: Tree[] = [];
    for (const pair of node.items) {
      const { value: key, start: keyStart, end } = convert(pair.key);
      const part = pair.value ? convert(pair.value) : { value: null, start: keyStart, end, size: 1, depth: 0 };
      if (typeof key !== 'string') complaints.add(keyStart, 'a key must be a word');
      else if (key === '<<') merged.push(part);
      else if (key === '__proto__') complaints.add(keyStart, `${quote(key)} cannot be a key`);
      else if (entries.has(key)) complaints.add(keyStart, `${quote(key)} is given twice`);
      else if (key.startsWith('\u00a0')) complaints.add(keyStart, 'no-break spaces indent this line; use plain spaces');
      else entries.set(key, { ...part, keyStart });
    }
    for (const source of merged.flatMap((part) =>
      Array.isArray(part.value) ? [...(part.parts?.values() ?? [])] : part,
    )) {
      if (!isMapping(source.value)) complaints.add(source.start, '"<<" merges a mapping, or a list of mappings');
      else for (const [key, part] of source.parts ?? []) if (!entries.has(key)) entries.set(key, part);
    }
    return entries;
  }

  return convert(root);
}
