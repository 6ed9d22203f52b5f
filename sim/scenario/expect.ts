import type { CancelReceipt, StopReceipt } from '../../src/operate/receipt.js';
import { type Chain, itemsOf, rowsOf } from '../../src/record/collections.js';
import type { Fact } from '../../src/record/facts.js';
import type { Job } from '../../src/record/job.js';
import type { Summary } from '../../src/status/project.js';
import type { Expectation, PersonsStep, ReceiptExpectation } from './scenario.js';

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

export function mismatchesOf(expectation: Expectation, look: Look): Mismatch[] {
  const mismatches: Mismatch[] = [];
  const compare = (key: string, expected: unknown, actual: unknown) => {
    if (expected === undefined || expected === actual || wordsFor(expected) === wordsFor(actual)) return;
    mismatches.push({ key, expected: wordsFor(expected), actual: wordsFor(actual) });
  };
  for (const key of Object.keys(expectation) as (keyof Expectation)[]) {
    if (key === 'escalations')
      compare(key, expectation.escalations && asSet(expectation.escalations), ACTUAL[key](look));
    else if (key === 'told') compare(key, expectation.told?.map(quoted), toldOf(look, expectation.told).map(quoted));
    else if (key !== 'receipt' && key !== 'facts') compare(key, expectation[key], ACTUAL[key](look));
  }
  for (const [kind, expected] of Object.entries(expectation.facts ?? {}))
    compare(`facts.${kind}`, expected, itemsOf(look.log).filter((fact) => fact.kind === kind).length);
  for (const [key, expected] of Object.entries(expectation.receipt ?? {})) {
    const actual =
      look.receipt && (wordsOfReceipt(look.receipt)[key as keyof ReceiptExpectation] ?? 'not in this kind of receipt');
    compare(`receipt.${key}`, expected, actual ?? 'no receipt');
  }
  return mismatches;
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

function wordsFor(value: unknown): string {
  return Array.isArray(value) ? `[${value.join(', ')}]` : String(value);
}

export function describeMismatches(mismatches: readonly Mismatch[]): string {
  return mismatches.map(({ key, expected, actual }) => `${key}: expected ${expected}, got ${actual}`).join('; ');
}
