import type { Disturbance } from '../world/disturbance-types.js';
import { type Entry, entriesOf, entryWords, findBehind } from './entries.js';
import { DETAIL, DISTURBED, type Importance, STORY } from './importance.js';
import type { Shown } from './shown.js';
import { commandLines } from './words/commands.js';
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
  /** On a stack, what the adapter sent. */
  readonly commands: readonly string[];
}

export interface SummaryOptions {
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
  readonly importance: Importance;
}

type Candidate = Wording & Part & { times: number };

/** The events that matter, in at most `mostLines` lines however long the trace is. */
export function summarize(
  trace: readonly Shown[],
  { here = -1, mostLines, skipsOpening, latestOnly }: SummaryOptions,
): Line[] {
  const parts = entriesOf(trace)
    .flatMap((entry) => partsOf(trace, entry))
    .sort((one, other) => one.event - other.event);
  // A decision that went wrong is understood by the Find that it rested on.
  const essential = [here, findBehind(trace, here)];
  const isEssential = ({ events }: Part) => events.some((event) => essential.includes(event));
  const lines = withoutRepeats(trace, parts, isEssential);
  const opening = skipsOpening ? lines.findIndex(({ cause }) => cause) - 1 : 0;
  const from = Math.max(0, latestOnly ? lines.length - mostLines : opening);
  const kept = choose(lines, from, mostLines, isEssential);
  return kept.map((index, place) => {
    const { who, what, result, event, events, cause, times } = lines[index] as Candidate;
    const omitted = Math.max(0, index - (kept[place - 1] ?? from - 1) - 1);
    const isHere = events.includes(here);
    // The looks round a change matter only where things went wrong.
    const sent = commandLines(
      events.map((each) => trace[each]).map((each) => (isHere || cause ? each : withChangesAlone(each))),
    );
    return { who, what, result, event, cause, times, isHere, omitted, commands: sent.slice(-MOST_COMMANDS) };
  });
}

const MOST_COMMANDS = 4;

function withChangesAlone(event: Shown | undefined): Shown | undefined {
  return event?.commands && { ...event, commands: event.commands.filter(({ isChange }) => isChange) };
}

/** A request is one line, dated by its landing. A late landing, and the end of an operation, have their own. */
function partsOf(trace: readonly Shown[], { events, importance, cause }: Entry): Part[] {
  const [first] = events as [number];
  const landing = events.find((index) => trace[index]?.kind === 'lands');
  const ending = events.find((index) => trace[index]?.kind === 'reply' && trace[index].returns);
  const rest = events.filter((index) => index !== ending);
  const parts: Part[] = [];
  if (cause?.kind === 'fault' && cause.is === 'request-late' && landing !== undefined) {
    parts.push({ events: rest.filter((index) => index < landing), event: first, importance, cause });
    parts.push({ events: rest.filter((index) => index >= landing), event: landing, importance, cause: undefined });
  } else {
    const isRead =
      ending !== undefined && !cause && trace[first]?.kind === 'call' && trace[first].request.kind === 'read';
    parts.push({ events: rest, event: landing ?? first, importance: isRead ? DETAIL : importance, cause });
  }
  const last = ending === undefined ? undefined : trace[ending];
  if (ending !== undefined && last?.kind === 'reply')
    parts.push({
      events: [ending],
      event: ending,
      importance: last.returns?.exit.kind === 'done' ? DETAIL : STORY,
      cause: undefined,
    });
  return parts;
}

/** Two supervisors that fail in turn still fold, since a repeat need not follow its first at once. */
const REPEAT_REACH = 4;

function withoutRepeats(
  trace: readonly Shown[],
  parts: readonly Part[],
  isEssential: (part: Part) => boolean,
): Candidate[] {
  const lines: Candidate[] = [];
  let reach = 0;
  for (const part of parts) {
    if (part.importance < STORY && !isEssential(part)) continue;
    const { who, what, result: usual } = entryWords(trace, part.events);
    const result = part.importance === DISTURBED && !part.cause ? `${usual}, late` : usual;
    const same = lines
      .slice(Math.max(reach, lines.length - REPEAT_REACH))
      .find((line) => line.who === who && line.what === what && line.result === result && line.cause === part.cause);
    if (same && !isEssential(part)) {
      same.times++;
      continue;
    }
    // Repeats are not folded across another kind of line, or the order of events would be lost.
    if (!isLostInOutage(trace, part)) reach = lines.length;
    lines.push({ who, what, result, ...part, times: 1 });
  }
  return lines;
}

function isLostInOutage(trace: readonly Shown[], { events }: Part): boolean {
  const first = trace[events[0] as number];
  return first?.kind === 'call' && first.lost && !first.fault;
}

/** The marked line and its Find, then the last few, then the latest disturbances, then whatever else is latest. */
function choose(
  lines: readonly Candidate[],
  from: number,
  most: number,
  isEssential: (part: Part) => boolean,
): number[] {
  const latestFirst = [...lines.keys()].slice(from).reverse();
  const disturbed = latestFirst.filter((index) => lines[index]?.importance === DISTURBED);
  // If the disturbances cannot all be shown, more of the lines go to the run's ending.
  const ending = Math.ceil((most * (disturbed.length > (most * 2) / 3 ? 2 : 1)) / 3);
  const ranked = [
    ...[...lines.keys()].filter((index) => isEssential(lines[index] as Candidate)),
    ...latestFirst.slice(0, ending),
    ...disturbed,
    ...latestFirst,
  ];
  return [...new Set(ranked)].slice(0, most).sort((one, other) => one - other);
}
