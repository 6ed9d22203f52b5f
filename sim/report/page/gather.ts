import type { ScenarioStep } from '../../scenario/scenario.js';
import { isForStore } from '../../world/network.js';
import { formatClock, type Snapshot, type TraceEvent } from '../../world/trace.js';
import { type Entry, entriesOf, entryWords } from '../entries.js';
import { DISTURBED } from '../weight.js';
import { eventWords, SCHEDULER, STORE } from '../words/events.js';
import { listingWords, stepWords } from '../words/record.js';
import { foldWords, objectComparisons } from '../words/state.js';
import type { Lane, PageData, PageEntry, PageEvent, PageState, Turn } from './data.js';
import { laneOf, spansOf } from './spans.js';

type Gathered = Pick<PageData, 'lanes' | 'events' | 'entries' | 'spans' | 'states' | 'turns'>;

/** Puts a trace into words for the page. */
export function gather(trace: readonly TraceEvent[], needed: ReadonlySet<ScenarioStep | undefined>): Gathered {
  const entries = entriesOf(trace).map((entry) => pageEntry(trace, entry, needed));
  const entryOf = new Int32Array(trace.length);
  for (const [index, entry] of entries.entries()) for (const event of entry.events) entryOf[event] = index;
  const states: PageState[] = [];
  const turns: Turn[] = [];
  const events = trace.map((event, index): PageEvent => {
    const { at, kind, snapshot } = event;
    if (hasChanged(trace[index - 1]?.snapshot, snapshot))
      states.push({ fold: foldWords(snapshot), objects: objectComparisons(snapshot) });
    if (kind === 'reply' && event.next) {
      turns.push({
        title: `${event.actor}, at ${formatClock(event.next.discovery.findAt)}`,
        found: listingWords(event.next.discovery.objects),
        steps: event.next.steps.map((step) => [step.kind, stepWords(step)]),
      });
    }
    const { what, result } = eventWords(event);
    const entry = entryOf[index] as number;
    const failed = (kind === 'call' ? event.lost : 'result' in event && event.result.kind === 'unknown') || undefined;
    const ownWhat = what === entries[entry]?.what ? undefined : what;
    return { at, kind, entry, what: ownWhat, result, failed, state: states.length - 1, turn: turns.length - 1 };
  });
  const actors = new Set(entries.map(({ from }) => from).filter((lane) => /^(person|supervisor)/.test(lane)));
  return { lanes: [...[...actors].sort(), STORE, SCHEDULER], events, entries, spans: spansOf(trace), states, turns };
}

function hasChanged(before: Snapshot | undefined, after: Snapshot): boolean {
  return (Object.keys(after) as (keyof Snapshot)[]).some((part) => before?.[part] !== after[part]);
}

function pageEntry(
  trace: readonly TraceEvent[],
  { events, weight, cause }: Entry,
  needed: ReadonlySet<ScenarioStep | undefined>,
): PageEntry {
  const first = trace[events[0] as number] as TraceEvent;
  const words = entryWords(trace, events);
  const isNeeded = weight === DISTURBED && needed.has(cause);
  return { ...words, events, weight, needed: isNeeded || undefined, ...lanesOf(first, words.who) };
}

function lanesOf(event: TraceEvent, who: string): { from: Lane; to: Lane | undefined } {
  if (event.kind === 'event') return { from: event.ref === undefined ? who : laneOf(event.ref), to: undefined };
  if (event.kind === 'disturbance')
    return { from: event.disturbance.kind === 'fault' ? SCHEDULER : who, to: undefined };
  const { request } = event;
  if (request.kind === 'notify') return { from: who, to: undefined };
  return { from: who, to: isForStore(request) ? STORE : 'ref' in request ? laneOf(request.ref) : SCHEDULER };
}
