import { DispatchError } from '../../src/core/errors.js';
import type { Fact } from '../../src/core/record/facts.js';
import { DAY, HOUR, type Instant, MINUTE, SECOND } from '../../src/core/time.js';
import { quote } from '../../src/core/words.js';
import { parseDuration } from '../../src/text/duration.js';
import type { Run } from '../story/simulate.js';
import { formatClock } from '../world/clock.js';
import type { TraceEvent } from '../world/trace.js';
import { MOST_TRACED } from '../world/trace.js';
import { factWrittenBy, wordsByIndex } from './entries.js';
import { colorsOf, columns, paragraphs } from './layout.js';
import { factWords, objectWords, stepWords } from './words/record.js';
import { foldWords, objectComparisons } from './words/state.js';

const EVENT_NUMBER = /^#?(\d+)$/;
const CLOCK = /^(?:(\d+)d\s+)?(?:(\d+):)?(\d+):([0-5]\d)(?:\.(\d{1,3}))?$/;

/** How things stood just after an event, or at a time. Throws `DispatchError` if `at` names no moment of the run. */
export function reportMoment(run: Run, at: string, { color }: { readonly color?: boolean | undefined } = {}): string {
  const { bold } = colorsOf(color);
  const index = eventAt(run, at.trim());
  const past = run.trace.slice(0, index + 1);
  const event = past[index] as TraceEvent;
  const { who, what, result } = wordsByIndex(past)(index);
  const section = (title: string, rows: readonly (readonly string[])[]) => [
    bold(title),
    ...columns(rows.length > 0 ? rows : [['none']]),
  ];
  const finds = past.filter((each) => each.kind === 'reply' && each.next);
  const find = finds.findLast((each) => 'actor' in each && each.actor === who) ?? finds.at(-1);
  const next = find?.kind === 'reply' ? find.next : undefined;
  const objects = objectComparisons(event.snapshot).map((row) => [...row, row[1] === row[2] ? '' : '← differs']);
  return paragraphs(
    section(`Just after event #${run.tracedFrom + index}`, [[formatClock(event.at), who, what, result]]),
    section(
      'The record: facts',
      factsOf(past).map((fact, place) => [`${place + 1}`, formatClock(fact.at), fact.kind, factWords(fact)]),
    ),
    section('The record: fold', foldWords(event.snapshot)),
    section('The truth', objects.length > 0 ? [['', 'the record believes', 'in truth'], ...objects] : []),
    section(
      find?.kind === 'reply' && next
        ? `The last Find, sent by ${find.actor} at ${formatClock(next.discovery.findAt)}`
        : 'The last Find',
      next?.discovery.objects.map((object) => [`object ${object.ref}`, objectWords(object)]) ?? [],
    ),
    section(
      next ? `The steps of next, on that Find and revision ${next.job.revision}` : 'The steps of next',
      next?.steps.map((step) => [step.kind, stepWords(step)]) ?? [],
    ),
  );
}

/** The record as it was then, which the final one does not show if the store has since forgotten a commit. */
function factsOf(past: readonly TraceEvent[]): Fact[] {
  const facts: Fact[] = [];
  for (const event of past) {
    const fact = factWrittenBy(event);
    if (fact) facts.push(fact);
    facts.length = event.snapshot.job.revision;
  }
  return facts;
}

/** Its index in the trace. */
function eventAt({ trace, tracedFrom, simulatedMs }: Run, at: string): number {
  if (trace.length === 0) throw new DispatchError('--at: the run has no events');
  const isWhole = trace.length < MOST_TRACED;
  const range = `${isWhole ? "the run's events" : 'of so long a run, the events that are kept'} are #${tracedFrom} to #${tracedFrom + trace.length - 1}`;
  const number = EVENT_NUMBER.exec(at)?.[1];
  if (number !== undefined) {
    if (trace[Number(number) - tracedFrom]) return Number(number) - tracedFrom;
    throw new DispatchError(`--at: there is no event #${number}; ${range}`);
  }
  const [from, to] = spanOf(at);
  if (from > simulatedMs)
    throw new DispatchError(`--at: ${quote(at)} is after the end of the run, at ${formatClock(simulatedMs as number)}`);
  const index = trace.findLastIndex((event) => event.at <= to);
  if (!isWhole && (index < 0 || from > (trace.at(-1)?.at ?? 0)))
    throw new DispatchError(`--at: ${quote(at)} cannot be shown; ${range}`);
  if (index < 0) throw new DispatchError(`--at: nothing has happened by ${quote(at)}`);
  return index;
}

/** A printed time is cut to its last digit, so it stands for every instant that prints so. */
function spanOf(at: string): [from: Instant, to: Instant] {
  const clock = CLOCK.exec(at);
  if (clock) {
    const [, days = 0, hours = 0, minutes, seconds, fraction = ''] = clock;
    const whole = Number(days) * DAY + Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND;
    const from = whole + Number(fraction.padEnd(3, '0'));
    return [from, from + 10 ** (3 - fraction.length) - 1];
  }
  try {
    const time: number = parseDuration(at);
    return [time, time];
  } catch (cause) {
    const forms = 'a time (1m10s or 01:10.1) or an event number (57)';
    throw new DispatchError(`--at takes ${forms}, and ${(cause as DispatchError).message}`, { cause });
  }
}
