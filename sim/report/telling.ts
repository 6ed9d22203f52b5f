import type { Disturbance } from '../scenario/scenario.js';
import type { TraceEvent } from '../world/trace.js';
import { type Entry, entriesOf, entryWords } from './entries.js';
import { DETAIL, DISTURBED, STORY, type Weight } from './weight.js';
import type { Wording } from './words/events.js';

/** One line of a short telling. */
export interface Line extends Wording {
  /** The event that dates it. */
  readonly event: number;
  readonly cause: Disturbance | undefined;
  readonly isHere: boolean;
  /** It stands for this many that read the same. */
  readonly times: number;
  /** Lines left out just before it. */
  readonly omitted: number;
}

export interface Brief {
  /** The event to mark. */
  readonly here?: number | undefined;
  readonly mostLines: number;
  /** Leaves out the uneventful start of a run that is disturbed later. */
  readonly skipsOpening?: boolean;
  /** The last lines alone, with no room kept for earlier disturbances. */
  readonly latestOnly?: boolean;
}

interface Part {
  readonly events: readonly number[];
  readonly event: number;
  readonly cause: Disturbance | undefined;
  weight: Weight;
}

type Candidate = Wording & Part & { times: number };

/** The events that matter, in at most `mostLines` lines however long the trace is. */
export function tell(trace: readonly TraceEvent[], { here = -1, mostLines, skipsOpening, latestOnly }: Brief): Line[] {
  const parts = entriesOf(trace)
    .flatMap((entry) => partsOf(trace, entry))
    .sort((one, other) => one.event - other.event);
  raiseGrounds(trace, parts, here);
  const lines = withoutRepeats(trace, parts, here);
  const opening = skipsOpening ? lines.findIndex(({ cause }) => cause) - 1 : 0;
  const from = Math.max(0, latestOnly ? lines.length - mostLines : opening);
  const kept = choose(lines, from, mostLines, here);
  return kept.map((index, place) => {
    const { who, what, result, event, events, cause, times } = lines[index] as Candidate;
    const omitted = index - (kept[place - 1] ?? from - 1) - 1;
    return { who, what, result, event, cause, times, isHere: events.includes(here), omitted };
  });
}

/** A request is one line, dated by its landing. A late landing, and the end of an operation, have their own. */
function partsOf(trace: readonly TraceEvent[], { events, weight, cause }: Entry): Part[] {
  const [first] = events as [number];
  const landing = events.find((index) => trace[index]?.kind === 'lands');
  const ending = events.find((index) => trace[index]?.kind === 'reply' && trace[index].returns);
  const rest = events.filter((index) => index !== ending);
  const parts: Part[] = [];
  if (cause?.kind === 'fault' && cause.is === 'request-late' && landing !== undefined) {
    parts.push({ events: rest.filter((index) => index < landing), event: first, weight, cause });
    parts.push({ events: rest.filter((index) => index >= landing), event: landing, weight, cause: undefined });
  } else {
    const isRead =
      ending !== undefined && !cause && trace[first]?.kind === 'call' && trace[first].request.kind === 'read';
    parts.push({ events: rest, event: landing ?? first, weight: isRead ? DETAIL : weight, cause });
  }
  const last = ending === undefined ? undefined : trace[ending];
  if (ending !== undefined && last?.kind === 'reply')
    parts.push({
      events: [ending],
      event: ending,
      weight: last.returns?.exit.kind === 'done' ? DETAIL : STORY,
      cause: undefined,
    });
  return parts;
}

/** A decision that went wrong is understood by the Find that it rested on. */
function raiseGrounds(trace: readonly TraceEvent[], parts: readonly Part[], here: number): void {
  const culprit = trace[here];
  if (!culprit || !('actor' in culprit)) return;
  const find = parts.findLast(({ event }) => {
    const landing = trace[event];
    return (
      event <= here && landing?.kind === 'lands' && landing.request.kind === 'find' && landing.actor === culprit.actor
    );
  });
  if (find && find.weight < STORY) find.weight = STORY;
}

/** Two supervisors that fail in turn still fold, since a repeat need not follow its first at once. */
const REPEAT_REACH = 4;

function withoutRepeats(trace: readonly TraceEvent[], parts: readonly Part[], here: number): Candidate[] {
  const lines: Candidate[] = [];
  let reach = 0;
  for (const part of parts) {
    const isHere = part.events.includes(here);
    if (part.weight < STORY && !isHere) continue;
    const { who, what, result: usual } = entryWords(trace, part.events);
    const result = part.weight === DISTURBED && !part.cause ? `${usual}, late` : usual;
    const same = lines
      .slice(Math.max(reach, lines.length - REPEAT_REACH))
      .find((line) => line.who === who && line.what === what && line.result === result && line.cause === part.cause);
    if (same && !isHere) {
      same.times++;
      continue;
    }
    // Nothing folds across news, or the order of events would be lost.
    if (!isFutile(trace, part)) reach = lines.length;
    lines.push({ who, what, result, ...part, times: 1 });
  }
  return lines;
}

function isFutile(trace: readonly TraceEvent[], { events }: Part): boolean {
  const first = trace[events[0] as number];
  return first?.kind === 'call' && first.lost && !first.fault;
}

/** The marked line, then the last few, then the latest disturbances, then whatever else is latest. */
function choose(lines: readonly Candidate[], from: number, most: number, here: number): number[] {
  const latestFirst = [...lines.keys()].slice(from).reverse();
  const disturbed = latestFirst.filter((index) => lines[index]?.weight === DISTURBED);
  // Where they cannot all be shown, an unbroken ending tells more than a few more of them.
  const ending = Math.ceil((most * (disturbed.length > (most * 2) / 3 ? 2 : 1)) / 3);
  const ranked = [
    ...latestFirst.filter((index) => lines[index]?.events.includes(here)),
    ...latestFirst.slice(0, ending),
    ...disturbed,
    ...latestFirst,
  ];
  return [...new Set(ranked)].slice(0, most).sort((one, other) => one - other);
}
