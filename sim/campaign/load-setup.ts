import { statSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { messageOf } from '../../src/errors.js';
import { accessing } from '../../src/input/text.js';
import { unknownWord } from '../../src/input/words.js';
import { type Setup, SetupError } from '../setup.js';
import type { Hooks } from '../world/hooks.js';

const PARTS = ['invariants', 'probes', 'next'] satisfies (keyof Setup)[];
const MOMENTS = [
  ...(['record', 'commit', 'call', 'faulted', 'lands', 'step'] as const),
  ...(['next', 'cluster', 'returns', 'lull', 'rest', 'event'] as const),
] satisfies (keyof Hooks<unknown>)[];

/** A path is taken from the working folder. */
export function urlOf(module: string | URL): URL {
  return typeof module === 'string' && !module.startsWith('file:') ? pathToFileURL(module) : new URL(module);
}

/** A setup module exports `invariants`, `probes` or `next`, by name or in its default export. */
export async function loadSetup(module: string | URL): Promise<Setup> {
  const url = urlOf(module);
  const path = fileURLToPath(url);
  const refuse = (cause: string) => new SetupError(`the setup module ${path} ${cause}`);
  if (accessing(path, () => statSync(path)).isDirectory()) throw refuse('is a folder');
  const { default: whole = {}, ...named } = await import(url.href).catch((error: NodeJS.ErrnoException) => {
    const advice = error?.code === 'ERR_UNKNOWN_FILE_EXTENSION' ? '; this Node needs it as JavaScript' : '';
    throw refuse(`could not be loaded: ${messageOf(error)}${advice}`);
  });
  const problem = problemWith(whole, named);
  if (problem) throw refuse(problem);
  const { invariants, probes, next } = { ...named, ...whole };
  return { invariants, probes, next };
}

export function problemWith(whole: unknown, named: Record<string, unknown>): string | undefined {
  if (!isMapping(whole)) return `must export an object with any of ${PARTS.join(', ')} as its default`;
  const all = { ...named, ...whole };
  const stranger = Object.keys(whole).find((key) => !PARTS.some((part) => part === key));
  if (stranger !== undefined) return `has an ${unknownWord('key', stranger, PARTS)}`;
  if (PARTS.every((part) => all[part] === undefined)) return `exports none of ${PARTS.join(', ')}`;
  if (all.next !== undefined && typeof all.next !== 'function') return 'has a next that is not a function';
  return problemWithWatchers('invariants', all.invariants) ?? problemWithWatchers('probes', all.probes);
}

function problemWithWatchers(part: string, watchers: unknown = {}): string | undefined {
  if (!isMapping(watchers)) return `must give its ${part} as an object of named functions`;
  for (const [name, hooks] of Object.entries(watchers)) {
    if (typeof hooks === 'function') continue;
    if (!isMapping(hooks)) return `has ${part}.${name}, which is neither a function nor an object of hooks`;
    const stranger = Object.keys(hooks).find((key) => !MOMENTS.some((moment) => moment === key));
    if (stranger !== undefined) return `has, in ${part}.${name}, an ${unknownWord('hook', stranger, MOMENTS)}`;
  }
  return undefined;
}

function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Promise);
}
