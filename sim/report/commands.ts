import { fileURLToPath } from 'node:url';
import { type Duration, formatDuration } from '../../src/core/time.js';
import type { Breach, StackName } from '../world/settings.js';
import { shellWord } from './layout.js';

/** In place of a mutant's name: the core as it is, whatever a story says. */
export const NO_MUTANT = 'none';

/** The mutant that is put into the core: the one asked for, or else the story's own. */
export function mutantOf(
  asked: string | undefined,
  story?: { readonly mutant?: string | undefined },
): string | undefined {
  return asked === NO_MUTANT ? undefined : (asked ?? story?.mutant);
}

/** What a run depends on, besides its seed or its story. */
export interface Circumstances {
  readonly mutant?: string | undefined;
  readonly stack?: StackName | undefined;
  readonly breaking?: Breach | undefined;
  readonly only?: readonly string[] | undefined;
  readonly longest?: Duration | undefined;
  readonly setupModule?: string | URL | undefined;
  /** The file of the story that a seed goes on from. */
  readonly fromFile?: string | undefined;
}

/** The flags that have a value, in the form that takes any value. */
export function flagsOf(values: Readonly<Record<string, string | number | boolean | URL | undefined>>): string[] {
  return Object.entries(values).flatMap(([name, value]) => {
    if (value === undefined || value === false) return [];
    const text = value instanceof URL ? fileURLToPath(value) : `${value}`;
    return value === true ? [`--${name}`] : text.startsWith('-') ? [`--${name}=${text}`] : [`--${name}`, text];
  });
}

export function boundFlags({ only, longest }: Circumstances): string[] {
  return flagsOf({ only: only?.join(), longest: longest && formatDuration(longest) });
}

/** A path that cannot be taken for a flag or a seed. */
export function argumentFor(file: string): string {
  return file.replace(/^(?=-|\d+$)/, './');
}

/** A command to paste into a shell. */
export function commandLine(words: readonly string[]): string {
  return ['dispatch-sim', ...words].map(shellWord).join(' ');
}

export function replayCommand(what: number | string, circumstances: Circumstances): string {
  const { mutant, stack, breaking, setupModule, fromFile } = circumstances;
  const source =
    typeof what === 'number'
      ? [`${what}`, ...flagsOf({ scenario: fromFile, breaking }), ...boundFlags(circumstances)]
      : [argumentFor(what)];
  return commandLine(['replay', ...source, ...flagsOf({ mutant, stack, setup: setupModule, html: 'timeline.html' })]);
}
