import picocolors from 'picocolors';
import { printable } from '../../src/text/printable.js';

export type Colors = ReturnType<typeof picocolors.createColors>;

export function colorsOf(color = false): Colors {
  return picocolors.createColors(color);
}

/** One long cell does not push every other line's next column off the screen. */
const WIDEST = 52;

/** Pads each cell to its column's width, and makes it printable. Colour goes on afterwards. */
export function aligned<Row extends readonly string[]>(rows: readonly Row[]): Row[] {
  const texts = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of texts) {
    const last = row.findLastIndex(Boolean);
    for (const [column, { length }] of row.entries())
      if (length <= (column < last ? WIDEST : WIDEST / 2)) widths[column] = Math.max(widths[column] ?? 0, length);
  }
  return texts.map((row) => {
    const last = row.findLastIndex(Boolean);
    return row.map((text, column) =>
      column < last ? text.padEnd(widths[column] ?? 0) : text,
    ) as readonly string[] as Row;
  });
}

export function indented(cells: readonly string[]): string {
  return `  ${cells.join('  ')}`.trimEnd();
}

export function columns(rows: readonly (readonly string[])[]): string[] {
  return aligned(rows).map(indented);
}

/** Blocks of lines, with a blank line between those that have any. */
export function paragraphs(...blocks: readonly (readonly string[])[]): string {
  return blocks
    .filter((block) => block.length > 0)
    .map((block) => block.join('\n'))
    .join('\n\n');
}

/** One word of a POSIX shell, whatever is in it. */
export function shellWord(text: string): string {
  if (/^[\w@%+=:,./-]+$/.test(text)) return text;
  if (printable(text) === text) return `'${text.replaceAll("'", "'\\''")}'`;
  const bytes = [...Buffer.from(text)].map((byte) => `\\x${byte.toString(16).padStart(2, '0')}`);
  return `$'${bytes.join('')}'`;
}
