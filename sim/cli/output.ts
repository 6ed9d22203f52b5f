import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import picocolors from 'picocolors';
import { accessing } from '../../src/text/files.js';
import { printable, printableJson } from '../../src/text/printable.js';
import { type Colors, colorsOf } from '../report/layout.js';
import type { StoryResult } from '../search/campaign/stories.js';
import { print, setVerdict } from './process.js';

export interface OutputFlags {
  readonly json?: boolean | undefined;
}

export const EXIT = { held: 0, failed: 1, incomplete: 3 } as const;

export function wantsColor({ json }: OutputFlags): boolean {
  // picocolors alone would colour whatever is piped under CI.
  return !json && picocolors.isColorSupported && (process.stdout.isTTY || Boolean(process.env.FORCE_COLOR));
}

export function paletteOf(flags: OutputFlags): Colors {
  return colorsOf(wantsColor(flags));
}

/** Text for a person, which `--json` leaves out. */
export function say({ json }: OutputFlags, text: string): void {
  if (!json) print(text);
}

/** Sets the exit status, and prints the result. */
export function conclude(flags: OutputFlags, status: number, value: object, blocks: readonly string[]): void {
  setVerdict(status);
  print(flags.json ? printableJson(value) : blocks.filter(Boolean).join('\n\n'));
}

/** Called with no text before long work, it finds a bad path early and leaves no stale report. */
export function writeOutput(file: string | undefined, text = ''): void {
  if (file === undefined) return;
  accessing(dirname(file), () => mkdirSync(dirname(file), { recursive: true }));
  accessing(file, () => writeFileSync(file, text));
}

/** Rows for `columns`: the label once, and each item on lines of its own that a terminal need not break. */
export function labelled(label: string, items: readonly string[]): string[][] {
  const lines = items.flatMap((item) => item.match(/\S.{0,99}(?= |$)|\S+/g) ?? []);
  return lines.map((line, index) => [index === 0 ? label : '', line]);
}

export function noteLines({ file, notes }: StoryResult): string[] {
  return notes.map(({ message, line }) => printable(`  note: ${file}${line === null ? '' : `:${line}`}: ${message}`));
}

export function figure(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}

export function inSeconds(seconds: number): string {
  return `${seconds.toFixed(seconds < 1 ? 2 : 1)} s`;
}
