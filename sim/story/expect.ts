import { isOursAndLive } from '../../src/core/objects.js';
import type { CancelReceipt, StopReceipt } from '../../src/core/operate/receipt.js';
import { type Chain, itemsOf, rowsOf } from '../../src/core/record/collections.js';
import type { Fact } from '../../src/core/record/facts.js';
import type { Job } from '../../src/core/record/job.js';
import type { Summary } from '../../src/core/status/project.js';
import type { Instant } from '../../src/core/time.js';
import type { MachineWorld } from '../drivers/machines/machine-world.js';
import type { PersonsStep } from '../world/disturbance-types.js';
import { summaryOf } from '../world/status.js';
import type { Count, Expectation, ReceiptExpectation } from './scenario.js';

/** What expectations are judged on, whether it comes from the simulator or from a real cluster. */
export interface Look {
  readonly job: Job;
  /** The record's facts, newest first. */
  readonly log: Chain<Fact>;
  readonly summary: Summary;
  readonly objects: number;
  readonly executions: number;
  readonly live: number;
  readonly zombies: number;
  readonly receipt: CancelReceipt | StopReceipt | undefined;
}

/** `now` may be any moment since the world's last event. */
export function lookAt(world: MachineWorld, now: Instant = world.now): Look {
  const { scheduler, store, receipt, settings } = world;
  return {
    job: store.job,
    log: store.log,
    summary: summaryOf({ scheduler, store, settings, now }),
    objects: scheduler.created,
    executions: scheduler.executions,
    live: scheduler.listing.filter(isOursAndLive).length,
    zombies: scheduler.zombies.length,
    receipt,
  };
}

/** When a person sees the hold in force as overdue. */
export function overdueAt({ store: { job }, settings }: MachineWorld): Instant | undefined {
  const hold = job.recoveryHold ?? job.backendHold;
  return hold && hold.until - settings.personSkew;
}

export interface Mismatch {
  /** The expectation's key, as in `state` or `receipt.committed`. */
  readonly key: string;
  readonly expected: string;
  readonly actual: string;
}

type Key = Exclude<keyof Expectation, 'receipt' | 'facts' | 'told'>;

const ACTUAL: { readonly [Name in Key]-?: (look: Look) => Expectation[Name] | string } = {
  state: ({ summary }) => summary.state,
  cause: ({ summary }) => summary.cause ?? 'none',
  cleanup: ({ summary }) => summary.cleanup,
  unattended: ({ summary }) => summary.unattended,
  hold: ({ summary }) => summary.hold?.kind ?? 'none',
  overdue: ({ summary }) => summary.hold?.overdue ?? false,
  submissions: ({ job }) => job.latest?.number ?? 0,
  history: ({ job }) =>
    itemsOf(job.history)
      .map(({ to }) => to)
      .reverse(),
  settled: ({ job }) => job.settled,
  attempts: ({ job }) => itemsOf(job.earlier).reduce((sum, { attempts }) => sum + attempts, job.latest?.attempts ?? 0),
  escalations: ({ job }) => asSet(rowsOf(job.escalations).map(({ escalation }) => escalation.kind)),
  objects: (look) => look.objects,
  executions: (look) => look.executions,
  live: (look) => look.live,
  zombies: (look) => look.zombies,
};

/** What is expected under one key, such as `receipt.committed`, and what is so. */
type Reading = readonly [key: string, expected: unknown, actual: unknown];

/** Their lists are the value itself. Any other list is one of alternatives. */
const LISTS: readonly string[] = ['history', 'escalations', 'told'];

export function readingsOf(expectation: Expectation, look: Look): Reading[] {
  const readings: Reading[] = [];
  const read = (key: string, expected: unknown, actual: unknown) => {
    if (expected !== undefined) readings.push([key, expected, actual]);
  };
  for (const key of Object.keys(expectation) as (keyof Expectation)[]) {
    if (key === 'escalations') read(key, expectation.escalations && asSet(expectation.escalations), ACTUAL[key](look));
    else if (key === 'told') read(key, expectation.told?.map(quoted), toldOf(look, expectation.told).map(quoted));
    else if (key !== 'receipt' && key !== 'facts') read(key, expectation[key], ACTUAL[key](look));
  }
  for (const [kind, expected] of Object.entries(expectation.facts ?? {}))
    read(`facts.${kind}`, expected, itemsOf(look.log).filter((fact) => fact.kind === kind).length);
  for (const [key, expected] of Object.entries(expectation.receipt ?? {})) {
    const actual =
      look.receipt && (wordsOfReceipt(look.receipt)[key as keyof ReceiptExpectation] ?? 'not in this kind of receipt');
    read(`receipt.${key}`, expected, actual ?? 'no receipt');
  }
  return readings;
}

export function holds(expectation: Expectation, look: Look): boolean {
  return readingsOf(expectation, look).every(isMet);
}

export function mismatchesOf(expectation: Expectation, look: Look): Mismatch[] {
  return readingsOf(expectation, look)
    .filter((reading) => !isMet(reading))
    .map(([key, expected, actual]) => ({ key, expected: wordsFor(key, expected), actual: wordsFor(key, actual) }));
}

function isMet([key, expected, actual]: Reading): boolean {
  if (!LISTS.includes(key)) return fits(expected, actual);
  const [wanted, given] = [expected as unknown[], actual as unknown[]];
  return wanted.length === given.length && wanted.every((item, index) => fits(item, given[index]));
}

function fits(expected: unknown, actual: unknown): boolean {
  if (typeof expected !== 'object') return expected === actual;
  if (Array.isArray(expected)) return expected.includes(actual);
  const { atLeast = 0, atMost = Number.POSITIVE_INFINITY } = expected as Exclude<Count, number>;
  return typeof actual === 'number' && atLeast <= actual && actual <= atMost;
}

/** The delivered messages, each cut down to the text that was expected of it if it contains that. */
function toldOf({ log }: Look, expected: readonly string[] = []): string[] {
  return itemsOf(log)
    .flatMap((fact) => (fact.kind === 'delivered' ? [fact.escalation] : []))
    .reverse()
    .map(({ kind, subject, detail }, index) => {
      const message = `${kind}, ${subject}: ${detail}`;
      const part = expected[index];
      return part !== undefined && message.includes(part) ? part : message;
    });
}

function quoted(text: string): string {
  return JSON.stringify(text);
}

/** What is amiss with an operation that was refused for this reason, or that went through if there is none. */
export function unexpectedAnswer(
  { kind, because, refused }: PersonsStep,
  reason: string | undefined,
): string | undefined {
  const mustBeRefused = refused || because !== undefined;
  if (reason === undefined) return mustBeRefused ? `${kind} was to be refused, but went through` : undefined;
  if (!mustBeRefused) return `${kind} was refused: ${reason}`;
  if (because === undefined || reason.includes(because)) return undefined;
  return `${kind} was to be refused because ${quoted(because)}, but the reason was: ${reason}`;
}

function wordsOfReceipt(receipt: CancelReceipt | StopReceipt): ReceiptExpectation {
  if (!('report' in receipt))
    return { ...receipt, live: receipt.live.length, unproven: receipt.cessationUnproven.length };
  const { alive, unproven, stopped } = receipt.report;
  return { live: alive.length, unproven: unproven.length, stopped: stopped.length };
}

function asSet<Word extends string>(words: readonly Word[]): Word[] {
  return [...new Set(words)].sort();
}

function wordsFor(key: string, value: unknown): string {
  return LISTS.includes(key) ? `[${(value as unknown[]).map(wordsForOne).join(', ')}]` : wordsForOne(value);
}

function wordsForOne(value: unknown): string {
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return value.join(' or ');
  const { atLeast, atMost } = value as Exclude<Count, number>;
  if (atMost === undefined) return `at least ${atLeast}`;
  return atLeast === undefined ? `at most ${atMost}` : `from ${atLeast} to ${atMost}`;
}

export function describeMismatches(mismatches: readonly Mismatch[]): string {
  return mismatches.map(({ key, expected, actual }) => `${key}: expected ${expected}, got ${actual}`).join('; ');
}
