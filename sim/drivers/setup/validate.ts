import { types } from 'node:util';
import { isPlainFunction, isPlainObject } from '../../../src/core/mapping.js';
import { unknownWord } from '../../../src/core/words.js';
import { KINDS_AT, PLAIN_MOMENTS } from '../../judge/hooks.js';
import { INVARIANTS } from '../../judge/invariants/index.js';
import { DISTURBANCE_KINDS } from '../../world/disturbances.js';
import type { Stack, StackTraits } from '../stack/stack.js';
import type { Setup } from './setup.js';

// A misspelt hook would be a check that cannot fail, so a setup is looked over before it is used.

const PARTS = ['invariants', 'probes', 'next', 'stack', 'waives', 'replaces'] satisfies (keyof Setup)[];
const MOMENTS = [...Object.keys(KINDS_AT), ...PLAIN_MOMENTS];

/** For a function that has not done its work when it returns. */
function notPlain(given: unknown): string {
  return types.isGeneratorFunction(given)
    ? 'is a generator, and so would never run'
    : 'is async, and a run cannot wait for it';
}

export function awaitHint(given: unknown): string {
  return given instanceof Promise ? '; await the promise first' : '';
}

/** The rest of a sentence that begins with the setup, if anything is wrong. `named` is a module's other exports. */
export function problemWithSetup(whole: unknown, named: Record<string, unknown> = {}): string | undefined {
  if (!isPlainObject(whole)) return `must be an object with any of ${PARTS.join(', ')}${awaitHint(whole)}`;
  const isUnknown = (key: string) => !PARTS.some((part) => part === key);
  const [key, name] = [Object.keys(whole).find(isUnknown), Object.keys(named).find(isUnknown)];
  if (key !== undefined) return `has an ${unknownWord('key', key, PARTS)}`;
  if (name !== undefined) return `has an ${unknownWord('export', name, PARTS)}`;
  const twice = PARTS.find((part) => part in whole && part in named && whole[part] !== named[part]);
  if (twice) return `exports ${twice} by name, and another in its default export`;
  const { invariants, probes, next, stack, waives, replaces } = { ...named, ...whole };
  if ([invariants, probes, next, stack, waives, replaces].every((part) => part === undefined))
    return `exports none of ${PARTS.join(', ')}`;
  if (next !== undefined && !isPlainFunction(next))
    return `has a next that ${typeof next === 'function' ? notPlain(next) : 'is not a function'}`;
  return (
    problemWithStack(stack) ??
    problemWithWatchers('invariants', invariants) ??
    problemWithWatchers('probes', probes) ??
    problemWithWatchers('replaces', replaces) ??
    problemWithWaivers(waives, replaces as object | undefined)
  );
}

function problemWithWaivers(waives: unknown = [], replaces: object = {}): string | undefined {
  if (!Array.isArray(waives) || waives.some((name) => typeof name !== 'string'))
    return 'must give its waives as a list of the names of invariants';
  for (const [part, names] of Object.entries({ waives, replaces: Object.keys(replaces) }))
    for (const name of names) {
      if (!Object.hasOwn(INVARIANTS, name))
        return `${part} an ${unknownWord('invariant', name, Object.keys(INVARIANTS))}`;
      // It has no hook, since the driver raises it.
      if (Object.keys(INVARIANTS[name] ?? {}).length === 0)
        return `${part} ${name}, which it cannot: a run does not go on once that is broken`;
    }
  const both = waives.find((name) => Object.hasOwn(replaces, name));
  return both && `both waives and replaces ${both}`;
}

const TRAITS = [
  'sites',
  'commands',
  'mishaps',
  'alsoTrue',
  'lacks',
  'work',
  'secret',
  'defaultCheckpoint',
] satisfies (keyof StackTraits)[];

function problemWithStack(stack: unknown): string | undefined {
  if (stack === undefined) return undefined;
  if (typeof stack !== 'function') return 'has a stack that is not a function';
  const trait = Object.keys(stack).find((key) => !TRAITS.some((known) => known === key));
  if (trait !== undefined) return `has, on its stack, an ${unknownWord('key', trait, TRAITS)}`;
  const kind = (stack as Stack).lacks?.find((each) => !DISTURBANCE_KINDS.includes(each));
  return kind && `has, in stack.lacks, an ${unknownWord('step', kind, DISTURBANCE_KINDS)}`;
}

function problemWithWatchers(part: string, watchers: unknown = {}): string | undefined {
  if (!isPlainObject(watchers)) return `must give its ${part} as a plain object of named functions`;
  for (const [name, hooks] of Object.entries(watchers)) {
    if (isPlainFunction(hooks)) continue;
    if (typeof hooks === 'function') return `has ${part}.${name}, which ${notPlain(hooks)}`;
    if (!isPlainObject(hooks)) return `has ${part}.${name}, which is neither a function nor an object of hooks`;
    for (const [moment, hook] of Object.entries(hooks)) {
      const problem = problemWithHook(moment, hook);
      if (problem) return `has, in ${part}.${name}, ${problem}`;
    }
    const functions = Object.values(hooks).flatMap((hook) => (isPlainObject(hook) ? Object.values(hook) : [hook]));
    if (functions.every((each) => each === undefined))
      return `has ${part}.${name}, which has no hook and so is never asked`;
    const unfit = functions.find((each) => each && !isPlainFunction(each));
    if (unfit) return `has, in ${part}.${name}, a hook that ${notPlain(unfit)}`;
  }
  return undefined;
}

function problemWithHook(moment: string, hook: unknown): string | undefined {
  if (!MOMENTS.includes(moment)) return `an ${unknownWord('hook', moment, MOMENTS)}`;
  if (hook === undefined) return undefined;
  const kinds: readonly string[] | undefined = KINDS_AT[moment as keyof typeof KINDS_AT];
  if (!kinds) return typeof hook === 'function' ? undefined : `a hook ${moment} that must be a function`;
  if (!isPlainObject(hook) || Object.values(hook).some((look) => look !== undefined && typeof look !== 'function')) {
    return `a hook ${moment} that must be an object with a function for each kind`;
  }
  const unknown = Object.keys(hook).find((kind) => kind !== 'any' && !kinds.includes(kind));
  return unknown === undefined ? undefined : `an ${unknownWord('kind', unknown, kinds)}`;
}
