// The fold copies the job at every fact, so whatever grows with the record lives in one of these two.
// Both are plain data, which a library's collections are not.

/** A fresh copy, which may still be written to. */
export type Draft<Value> = { -readonly [Key in keyof Value]: Value[Key] };

/** A list that shares its tail. */
export type Chain<Item> = { readonly first: Item; readonly rest: Chain<Item> } | undefined;

export function chainOf<Item>(items: readonly Item[]): Chain<Item> {
  return items.reduceRight<Chain<Item>>((rest, first) => ({ first, rest }), undefined);
}

export function itemsOf<Item>(chain: Chain<Item>): Item[] {
  const items: Item[] = [];
  for (let link = chain; link; link = link.rest) items.push(link.first);
  return items;
}

interface Keyed {
  readonly key: string;
}

/** A map that is a short array until it outgrows one, and then a hash trie of them. */
export type Table<Row extends Keyed> = Row[] | { readonly branches: readonly Table<Row>[] };

const WIDTH = 16;
const DEEPEST = 8;

export function lookUp<Row extends Keyed>(table: Table<Row>, key: string): Row | undefined {
  let node = table;
  for (let depth = 0; !Array.isArray(node); depth++) node = node.branches[branchOf(key, depth)] as Table<Row>;
  for (const row of node) if (row.key === key) return row;
  return undefined;
}

export function withRow<Row extends Keyed>(table: Table<Row>, row: Row, depth = 0): Table<Row> {
  if (!Array.isArray(table)) {
    const index = branchOf(row.key, depth);
    return { branches: table.branches.with(index, withRow(table.branches[index] as Table<Row>, row, depth + 1)) };
  }
  const rows = table.slice();
  let index = 0;
  while (index < rows.length && rows[index]?.key !== row.key) index++;
  rows[index] = row;
  if (rows.length <= WIDTH || depth === DEEPEST) return rows;
  return { branches: Array.from({ length: WIDTH }, (_, at) => rows.filter(({ key }) => branchOf(key, depth) === at)) };
}

export function rowsOf<Row extends Keyed>(table: Table<Row>): readonly Row[] {
  return Array.isArray(table) ? table : table.branches.flatMap(rowsOf);
}

function branchOf(key: string, depth: number): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  return (hash >>> (4 * depth)) % WIDTH;
}
