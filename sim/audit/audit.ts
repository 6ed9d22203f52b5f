import { messageOf } from '../../src/errors.js';
import { newJob } from '../../src/record/draft.js';
import type { Fact } from '../../src/record/facts.js';
import { fold } from '../../src/record/fold.js';
import type { Header } from '../../src/record/header.js';
import { INVARIANTS } from '../invariants/index.js';
import { Ledger } from '../invariants/ledger.js';
import type { Invariant, RecordView, Writer } from '../world/hooks.js';
import type { Violation } from '../world/trace.js';

export interface Audit {
  /** The first violation of each invariant, in order. Its `event` is the index of the fact that broke it. */
  readonly violations: readonly Violation[];
  /** The invariants that were judged, as far as a record shows them. */
  readonly checked: readonly string[];
  /** Those that need the scheduler's truth or the calls themselves. */
  readonly unchecked: readonly string[];
}

type Check = (view: RecordView, fact: Fact, writer: Writer) => string | false | undefined;

const ALL = Object.entries<Invariant>(INVARIANTS);
const CHECKS = ALL.flatMap(([name, { record }]) =>
  record ? [{ name, byKind: record as Readonly<Record<string, Check | undefined>> }] : [],
);
/** Broken by a record that the fold cannot read. */
const NO_CRASH = 'no-crash' satisfies keyof typeof INVARIANTS;

export const CHECKED: readonly string[] = [...CHECKS.map(({ name }) => name), NO_CRASH];
export const UNCHECKED: readonly string[] = Object.keys(INVARIANTS).filter((name) => !CHECKED.includes(name));

/** Judges a job's record by the simulator's own invariants, in one pass over its facts. */
export function auditRecord(header: Header, facts: readonly Fact[]): Audit {
  const violations = new Map<string, Violation>();
  const ledger = new Ledger();
  let job = newJob(header);
  for (const [event, fact] of facts.entries()) {
    const { at } = fact;
    const violate = (invariant: string, message: string) => {
      if (!violations.has(invariant)) violations.set(invariant, { invariant, message, at, event });
    };
    try {
      job = fold(job, fact);
    } catch (error) {
      violate(NO_CRASH, `Fact ${event + 1} cannot follow those before it: ${messageOf(error)}.`);
      break;
    }
    // A fact bears its writer's clock, which is the one that its decision was made by.
    const view = { now: at, ledger, store: { job } };
    const writer = { skew: 0, findSentAt: 'findAt' in fact ? fact.findAt : at, callsThen: ledger.calls };
    for (const { name, byKind } of CHECKS) {
      const finding = byKind[fact.kind]?.(view, fact, writer) || byKind.any?.(view, fact, writer);
      if (finding) violate(name, finding);
    }
    ledger.written(fact, view);
  }
  return { violations: [...violations.values()], checked: CHECKED, unchecked: UNCHECKED };
}
