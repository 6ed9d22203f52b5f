import type { CancelReceipt, StopReceipt } from '../../src/operate/receipt.js';
import { itemsOf, rowsOf } from '../../src/record/collections.js';
import type { Job } from '../../src/record/job.js';
import type { Summary } from '../../src/status/project.js';
import type { Expectation, ReceiptExpectation } from './scenario.js';

/** What expectations are judged on, whether it comes from the simulator or from a real cluster. */
export interface Look {
  readonly job: Job;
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

type Key = Exclude<keyof Expectation, 'receipt'>;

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
    else if (key !== 'receipt') compare(key, expectation[key], ACTUAL[key](look));
  }
  for (const [key, expected] of Object.entries(expectation.receipt ?? {})) {
    const actual =
      look.receipt && (wordsOfReceipt(look.receipt)[key as keyof ReceiptExpectation] ?? 'not in this kind of receipt');
    compare(`receipt.${key}`, expected, actual ?? 'no receipt');
  }
  return mismatches;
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
