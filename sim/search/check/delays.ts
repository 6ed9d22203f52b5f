import { type Duration, formatDuration, MINUTE, SECOND } from '../../../src/core/time.js';
import { REPLY_TIMEOUT } from '../../../src/runtime/timing.js';

/** Every delay is a multiple of this, as are the configurations' times, so that runs fall into step again and merge. */
export const GRID: Duration = 5 * SECOND;
/** Past a call's expiry and the lease. Up to here, every multiple is tried. */
export const LAST_MULTIPLE: Duration = 2 * MINUTE;
export const SLOW_STOP: Duration = 5 * MINUTE;
export const LASTING_FAULT: Duration = 2 * MINUTE;

/** The delay begins with no length, and the search ends it later: see open-delays.ts. */
export const OPEN = 'open';
/** The last multiple before the call expires, or `LAST_MULTIPLE` for a call with no deadline. */
export const LATEST = 'latest';

type Length = Duration | typeof OPEN;

export interface Lengths {
  readonly request: readonly (Length | typeof LATEST)[];
  readonly reply: readonly Duration[];
  readonly pause: readonly Length[];
  readonly crash: readonly Length[];
  readonly outage: readonly Length[];
}

const MULTIPLES = Array.from({ length: LAST_MULTIPLE / GRID }, (_, index) => (index + 1) * GRID);
/** A reply that is any later is lost. */
const IN_TIME = MULTIPLES.filter((length) => length < REPLY_TIMEOUT);

const SAMPLE = {
  /** After the caller has given up and tried again; then as late as can be. */
  request: [25 * SECOND, LATEST],
  reply: [GRID],
  /** Past a call's deadline; then past its expiry and the lease. */
  pause: [40 * SECOND, 2 * MINUTE],
  /** Within the lease; then past every window and the purge. */
  crash: [20 * SECOND, 20 * MINUTE],
  outage: [2 * MINUTE],
} as const;

export const DELAYS = {
  sample: SAMPLE,
  multiples: { request: MULTIPLES, reply: IN_TIME, pause: MULTIPLES, crash: MULTIPLES, outage: MULTIPLES },
  all: { request: [...IN_TIME, OPEN], reply: IN_TIME, pause: [OPEN], crash: [OPEN], outage: [OPEN] },
} as const satisfies Record<string, Lengths>;
export type Delays = keyof typeof DELAYS;

/** With `longest`, a crash, a pause or an outage has that length, and the usual ones that are shorter. */
export function lengthsOf(delays: Delays, longest: Duration | undefined): Lengths {
  const usual: Lengths = DELAYS[delays];
  // An open delay is ended at `longest`.
  if (longest === undefined || (delays === 'all' && longest > LAST_MULTIPLE)) return usual;
  const closed = DELAYS[delays === 'all' ? 'multiples' : delays];
  const upTo = (lengths: readonly Duration[]) => [...lengths.filter((length) => length < longest), longest];
  return { ...usual, pause: upTo(closed.pause), crash: upTo(closed.crash), outage: upTo(closed.outage) };
}

/** What the verdict says of them. */
export function wordsForDelays(delays: Delays, longest: Duration | undefined): string[] {
  const sample = lengthsOf('sample', longest) as Record<'pause' | 'crash' | 'outage', readonly Duration[]>;
  const lengths = (durations: readonly Duration[]) => durations.map(formatDuration).join(' and ');
  const [grid, last] = [GRID, LAST_MULTIPLE].map(formatDuration);
  const multiples = `a late request, a pause, a crash or an outage lasts each multiple of ${grid} up to ${last}`;
  const own = {
    sample: [
      `a request late by ${formatDuration(SAMPLE.request[0])}, and until the last ${grid} before it expires (${last} if it has no deadline)`,
      `a pause of ${lengths(sample.pause)}`,
      `a crash with a restart after ${lengths(sample.crash)}`,
      `an outage of ${lengths(sample.outage)}`,
    ],
    multiples: [`${multiples}, but no call lands after it expires`],
    all: [
      `${multiples}, but no call lands after it expires`,
      'beyond that, it ends just before and just after each thing that happens or falls due, until none is left',
    ],
  };
  return [
    ...own[delays],
    ...(longest === undefined
      ? []
      : [`no crash, pause or outage lasts longer than ${formatDuration(longest)}, and that length is tried`]),
    `a reply late by ${lengths(DELAYS[delays].reply)}; at ${formatDuration(REPLY_TIMEOUT)} it is lost`,
    `a stop slower by ${formatDuration(SLOW_STOP)}; a lasting fault of ${formatDuration(LASTING_FAULT)}`,
    'disturbances come between events, never part way through a wait',
  ];
}
