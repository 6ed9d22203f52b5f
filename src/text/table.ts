import stringWidth from 'string-width';
import { printable } from './printable.js';

export type Cell = string | number;

/** Left-aligned columns, two spaces apart. Cells are made printable, so any colour goes on afterwards. */
export function table(rows: readonly (readonly Cell[])[]): string {
  const texts = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths: number[] = [];
  for (const row of texts) {
    for (const [column, text] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, stringWidth(text));
  }
  const padded = (text: string, column: number) => text + ' '.repeat((widths[column] ?? 0) - stringWidth(text));
  return texts.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}
