import { isMapping } from '../src/input/mapping.js';
import { unknownWord } from '../src/input/words.js';
import type { Setup } from './setup.js';
import { KINDS_AT, PLAIN_MOMENTS } from './world/hooks.js';

// A misspelt hook would be a check that cannot fail, so a setup is looked over before it is used.

const PARTS = ['invariants', 'probes', 'next'] satisfies (keyof Setup)[];
const MOMENTS = [...Object.keys(KINDS_AT), ...PLAIN_MOMENTS];

/** The rest of a sentence that begins with the setup, if anything is wrong. `named` is a module's other exports. */
export function problemWithSetup(whole: unknown, named: Record<string, unknown> = {}): string | undefined {
  if (!isTable(whole)) return `must be an object with any of ${PARTS.join(', ')}`;
  const all = { ...named, ...whole };
  const stranger = Object.keys(whole).find((key) => !PARTS.some((part) => part === key));
  if (stranger !== undefined) return `has an ${unknownWord('key', stranger, PARTS)}`;
  if (PARTS.every((part) => all[part] === undefined)) return `exports none of ${PARTS.join(', ')}`;
  if (all.next !== undefined && typeof all.next !== 'function') return 'has a next that is not a function';
  return problemWithWatchers('invariants', all.invariants) ?? problemWithWatchers('probes', all.probes);
}

function problemWithWatchers(part: string, watchers: unknown = {}): string | undefined {
  if (!isTable(watchers)) return `must give its ${part} as an object of named functions`;
  for (const [name, hooks] of Object.entries(watchers)) {
    if (typeof hooks === 'function') continue;
    if (!isTable(hooks)) return `has ${part}.${name}, which is neither a function nor an object of hooks`;
    for (const [moment, hook] of Object.entries(hooks)) {
      const problem = problemWithHook(moment, hook);
      if (problem) return `has, in ${part}.${name}, ${problem}`;
    }
  }
  return undefined;
}

function problemWithHook(moment: string, hook: unknown): string | undefined {
  if (!MOMENTS.includes(moment)) return `an ${unknownWord('hook', moment, MOMENTS)}`;
  if (hook === undefined) return undefined;
  const kinds: readonly string[] | undefined = KINDS_AT[moment as keyof typeof KINDS_AT];
  if (!kinds) return typeof hook === 'function' ? undefined : `a hook ${moment} that must be a function`;
  if (!isTable(hook) || Object.values(hook).some((look) => look !== undefined && typeof look !== 'function')) {
    return `a hook ${moment} that must be an object with a function for each kind`;
  }
  const stranger = Object.keys(hook).find((kind) => kind !== 'any' && !kinds.includes(kind));
  return stranger === undefined ? undefined : `an ${unknownWord('kind', stranger, kinds)}`;
}

/** A promise would pass for an empty mapping. */
function isTable(value: unknown): value is Record<string, unknown> {
  return isMapping(value) && !(value instanceof Promise);
}
