import type { ScenarioStep } from '../../story/scenario.js';
import { formatClock } from '../../world/clock.js';
import { isForStore } from '../../world/network.js';
import type { Snapshot } from '../../world/trace.js';
import { entriesOf, findBehind, wordsByIndex } from '../entries.js';
import { DISTURBED, STORY } from '../importance.js';
import type { Mark } from '../marks.js';
import type { Shown } from '../shown.js';
import { commandLines } from '../words/commands.js';
import { SCHEDULER, STORE } from '../words/events.js';
import { listingWords, stepWords } from '../words/record.js';
import { foldWords, objectComparisons } from '../words/state.js';
import type { PageData, PageEntry, PageEvent, PageState, Turn } from './data.js';
import { laneOf, spansOf } from './spans.js';

type Gathered = Pick<PageData, 'lanes' | 'events' | 'entries' | 'spans' | 'states' | 'turns'>;

/** Puts a trace into words for the page. */
export function gather(
  trace: readonly Shown[],
  marks: readonly Mark[],
  needed: ReadonlySet<ScenarioStep | undefined>,
): Gathered {
  const wordsOf = wordsByIndex(trace);
  const sources = new Map<number | undefined, Mark['sources']>();
  for (const mark of marks) sources.set(mark.index, [...(sources.get(mark.index) ?? []), ...mark.sources]);
  const finds = new Set(marks.map(({ violation, index = -1 }) => violation && findBehind(trace, index)));
  const entryOf = new Int32Array(trace.length);
  const entries = entriesOf(trace).map(({ events, importance, cause }, place): PageEntry => {
    for (const event of events) entryOf[event] = place;
    const [first] = events as [number];
    const { who, what } = wordsOf(first);
    const quoted = events.flatMap((index) => [
      ...commandLines([trace[index]], true),
      ...(sources.get(index) ?? []).map((source) => source.join('  ')),
    ]);
    const isEssential = events.some((index) => sources.has(index) || finds.has(index));
    return {
      who,
      what,
      events,
      quoted: quoted.length > 0 ? quoted : undefined,
      importance: isEssential && importance < STORY ? STORY : importance,
      needed: (importance === DISTURBED && needed.has(cause)) || undefined,
      ...lanesOf(trace[first] as Shown, who),
    };
  });
  const states: PageState[] = [];
  const { turns, turnOf } = turnsOf(trace);
  const events = trace.map((event, index): PageEvent => {
    const { at, kind, snapshot } = event;
    if (hasChanged(trace[index - 1]?.snapshot, snapshot))
      states.push({ fold: foldWords(snapshot), objects: objectComparisons(snapshot) });
    const { what, result } = wordsOf(index);
    const entry = entryOf[index] as number;
    return {
      at,
      kind,
      entry,
      what: what === entries[entry]?.what ? undefined : what,
      result,
      failed: (kind === 'call' ? event.lost : 'id' in event && event.result.kind === 'unknown') || undefined,
      marked: sources.has(index) || undefined,
      state: states.length - 1,
      turn: turnOf[index] as number,
    };
  });
  const actors = new Set(entries.flatMap(({ from = '' }) => (/^(person|supervisor)/.test(from) ? from : [])));
  return { lanes: [...[...actors].sort(), STORE, SCHEDULER], events, entries, spans: spansOf(trace), states, turns };
}

function hasChanged(before: Snapshot | undefined, after: Snapshot): boolean {
  return (Object.keys(after) as (keyof Snapshot)[]).some((part) => before?.[part] !== after[part]);
}

/** A Find's row stands for its landing, so the landing gets the turn that came of that Find. */
function turnsOf(trace: readonly Shown[]): { turns: Turn[]; turnOf: Int32Array } {
  const turns: Turn[] = [];
  const turnOf = new Int32Array(trace.length);
  const latest = new Map<string | undefined, number>();
  const landings = new Map<number, number>();
  for (const [index, event] of trace.entries()) {
    if (event.kind === 'lands' && event.request.kind === 'find') landings.set(event.id, index);
    if (event.kind === 'reply' && event.next) {
      latest.set(event.actor, turns.length);
      turnOf[landings.get(event.id) ?? index] = turns.length;
      turns.push({
        title: `${event.actor}, at ${formatClock(event.next.discovery.findAt)}`,
        found: listingWords(event.next.discovery.objects),
        steps: event.next.steps.map((step) => [step.kind, stepWords(step)]),
      });
    }
    turnOf[index] = latest.get('actor' in event ? event.actor : undefined) ?? turns.length - 1;
  }
  return { turns, turnOf };
}

function lanesOf(event: Shown, who: string): Pick<PageEntry, 'from' | 'to'> {
  if (event.kind === 'interlude') return { from: undefined, to: undefined };
  if (event.kind === 'event') return { from: event.ref === undefined ? who : laneOf(event.ref), to: undefined };
  if (event.kind === 'disturbance')
    return { from: event.disturbance.kind === 'fault' ? SCHEDULER : who, to: undefined };
  const { request } = event;
  if (request.kind === 'notify') return { from: who, to: undefined };
  return { from: who, to: isForStore(request) ? STORE : 'ref' in request ? laneOf(request.ref) : SCHEDULER };
}
