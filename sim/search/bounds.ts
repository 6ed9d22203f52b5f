import { DispatchError } from '../../src/core/errors.js';
import { DAY, type Duration, formatDuration } from '../../src/core/time.js';
import { speller, unknownWord } from '../../src/core/words.js';
import { type DisturbanceKind, FAULT_KINDS } from '../world/disturbance-types.js';
import { DISTURBANCE_KINDS } from '../world/disturbances.js';
import { CALL_NAMES } from '../world/event-names.js';

/** How a user narrows `fuzz` or `check`. A story's own steps are not held to it. */
export interface Bounds {
  /** Steps, kinds of fault, `fault:<call>`, `pause:<call>` and families. By default, all but those that must be named. */
  readonly only?: readonly string[] | undefined;
  /** Of each crash, pause and outage. The search tries that very length too. */
  readonly longest?: Duration | undefined;
}

export class ScopeError extends DispatchError {}

export const FAMILIES: Readonly<Record<string, readonly string[]>> = {
  'requeue-family': [
    'requeue',
    'set-requeue-bit',
    'end',
    'cancel',
    'fault:requeue',
    'fault:restore',
    'pause:find',
    'pause:requeue',
    'pause:restore',
  ],
  'hold-family': [
    'hold',
    'release',
    'fault:hold',
    'fault:release',
    'fault:open',
    'pause:find',
    'pause:hold',
    'pause:release',
  ],
};

/** The words of `only`, with families spelled out. */
export function wordsOf({ only }: Bounds): readonly string[] | undefined {
  return only && [...new Set(only.flatMap((word) => FAMILIES[word] ?? [word]))];
}

/** All that is tried when `only` is not given. */
export const DEFAULT_WORD = 'default';
export const LASTING_FAULT_WORD = 'lasting-fault';

const ONLY_WORDS = [
  ...DISTURBANCE_KINDS,
  DEFAULT_WORD,
  LASTING_FAULT_WORD,
  ...FAULT_KINDS,
  ...CALL_NAMES.flatMap((call) => [`fault:${call}`, `pause:${call}`]),
  ...Object.keys(FAMILIES),
];

/** What `longest` bounds. The last two are a stack's ways to be down. */
export const DOWNTIMES: readonly string[] = [
  'crash',
  'pause',
  'outage',
  'shut-down',
  'wrong-cluster',
] satisfies DisturbanceKind[];

/** Every poll of an outage is played, so one of many days would look like a run that never rests. */
const MOST_LONGEST: Duration = DAY;

export function triesDowntime(bounds: Bounds): boolean {
  return wordsOf(bounds)?.some((word) => word === DEFAULT_WORD || DOWNTIMES.includes(word.replace(/:.*/, ''))) ?? true;
}

/** With the words spelled as the searches spell them. Throws a `ScopeError` if they cannot be used. */
export function checkedBounds({ only: given, longest }: Bounds): Bounds {
  const only = spelled('disturbance', given, ONLY_WORDS);
  if (only?.length === 0) throw new ScopeError('only is empty, which leaves nothing to check; for all, leave it out');
  if (longest === undefined) return { only, longest };
  if (!Number.isInteger(longest) || longest < 1)
    throw new ScopeError(`longest must be a whole number of milliseconds above 0, not ${longest}`);
  if (longest > MOST_LONGEST)
    throw new ScopeError(`longest must be ${formatDuration(MOST_LONGEST)} at most; put a longer one into the story`);
  if (!triesDowntime({ only }))
    throw new ScopeError('longest bounds crashes, pauses and outages, and only leaves them all out');
  return { only, longest };
}

/** In a form that shards can compare, and that a flag takes. */
export function listed(words: readonly string[] | undefined): string | null {
  return words ? [...new Set(words)].sort().join() : null;
}

export function spelled(
  noun: string,
  given: readonly string[] | undefined,
  words: readonly string[],
): string[] | undefined {
  if (given === undefined) return undefined;
  if (!Array.isArray(given)) throw new ScopeError(`give each ${noun} in a list, not as ${JSON.stringify(given)}`);
  const spell = speller(words);
  return given.map((text) => {
    const word = spell(text);
    if (word === undefined) throw new ScopeError(unknownWord(noun, text, words));
    return word;
  });
}
