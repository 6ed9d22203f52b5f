import { messageOf } from '../../../src/core/errors.js';
import type { SchedulerObject } from '../../../src/core/objects.js';
import type { Fact } from '../../../src/core/record/facts.js';
import { fold } from '../../../src/core/record/fold.js';
import type { Header } from '../../../src/core/record/header.js';
import { newJob } from '../../../src/core/record/job.js';
import type { RecordView, Violation, Writer } from '../../judge/hooks.js';
import type { InvariantName } from '../../judge/invariants/index.js';
import { INVARIANTS } from '../../judge/invariants/index.js';
import { Ledger } from '../../judge/ledger.js';
import { noteFact } from '../../judge/note-fact.js';

export interface Audit {
  /** The first violation of each invariant, in order. Its `event` is the index of the fact that broke it. */
  readonly violations: readonly Violation[];
  /** The invariants that were judged, as far as a record shows them. */
  readonly checked: readonly string[];
  /** Those that need the scheduler's truth or the calls themselves. */
  readonly unchecked: readonly string[];
}

type Check = (view: RecordView, fact: Fact, writer: Writer) => string | false | undefined;

const ALL = Object.entries(INVARIANTS);
const CHECKS = ALL.flatMap(([name, { record }]) =>
  record ? [{ name, byKind: record as Readonly<Record<string, Check | undefined>> }] : [],
);
/** Broken by a record that the fold cannot read. */
const NO_CRASH = 'no-crash' satisfies InvariantName;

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
    noteFact(ledger, fact, view, fact.kind === 'observe' ? executionIn(fact.object) : 0);
  }
  return { violations: [...violations.values()], checked: CHECKED, unchecked: UNCHECKED };
}

/** A record cannot count executions. The restart count tells them apart, but it rises while the old one is still stopping. */
function executionIn({ restarts, state }: SchedulerObject): number {
  return state === 'stopping' && restarts > 0 ? restarts - 0.5 : restarts;
}
