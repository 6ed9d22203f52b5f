import type { Cause, EndCause } from '../../src/objects.js';
import type { Fact, FactOf } from '../../src/record/facts.js';
import type { Invariant, RecordView } from '../world/hooks.js';
import { causeBit } from '../world/true-object.js';
import type { World } from '../world/world.js';

// How a job ends, and what its plan allows.

const MOST_ATTEMPTS = 3;

const afterCancel = ({ ledger }: RecordView, { kind }: Fact) =>
  ledger.cancelled && `An ${kind} decision was committed after the cancel.`;

export const cancelFinal: Invariant = {
  record: { authorize: afterCancel, attempt: afterCancel, opening: afterCancel },
};

const afterOutcome = ({ ledger }: RecordView, { kind }: Fact) =>
  ledger.outcome && `An ${kind} decision was committed after the job had ${ledger.outcome}.`;

export const outcomeFinal: Invariant = {
  record: {
    authorize: afterOutcome,
    attempt: afterOutcome,
    opening: afterOutcome,
    outcome: ({ ledger }, { outcome }) =>
      ledger.terminal && `The job had ended as ${ledger.terminal}, and then ${outcome}.`,
    any: ({ ledger: { terminal }, store: { job } }) =>
      terminal && job.state !== terminal && `The job had ended as ${terminal}, and now is ${job.state}.`,
  },
};

/** The first rule that covers this end of the canonical object and has budget left, or -1. */
function ruleFor({ ledger, store }: RecordView, cause: EndCause): number {
  const exitCode = ledger.canonical === undefined ? undefined : ledger.notesOn(ledger.canonical).exitCode;
  return store.job.header.plan.rules.findIndex(
    (rule, index) =>
      rule.on.includes(cause) &&
      (rule.exitCodes?.some((code) => code === exitCode) ?? true) &&
      (ledger.firings[index] ?? 0) < rule.times,
  );
}

/** Why the canonical object cannot be said to have ended by this cause, if it cannot. */
function disproof({ ledger, scheduler }: World, cause: EndCause): string | undefined {
  const ref = ledger.canonical;
  if (ref === undefined) return 'there is no canonical object';
  const { endedBy, fenced } = ledger.notesOn(ref);
  const isGone = !scheduler.find(ref);
  if (cause === 'lost') return isGone ? undefined : `the scheduler still has object ${ref}`;
  if (cause === 'node-loss' && fenced && (isGone || endedBy & causeBit('killed'))) return undefined;
  return endedBy & causeBit(cause) ? undefined : `no execution of object ${ref} ended so`;
}

function untrue(
  { outcome, cause }: FactOf<'outcome'>,
  problem: string | false | undefined,
): string | false | undefined {
  return problem && `The job ${outcome} with cause ${cause}, but ${problem}.`;
}

export const outcomeTrue: Invariant = {
  record: { outcome: (world, fact) => untrue(fact, falsehoodIn(world, fact.outcome, fact.cause)) },
  commit: {
    outcome: (world, fact) =>
      untrue(fact, fact.cause !== 'submit-refused' && fact.cause !== 'cancelled' && disproof(world, fact.cause)),
  },
};

function falsehoodIn(world: RecordView, outcome: 'succeeded' | 'failed', cause: Cause): string | undefined {
  const { ledger } = world;
  if ((outcome === 'succeeded') !== (cause === 'completed'))
    return 'a job succeeds when an execution completes, and only then';
  if (cause === 'submit-refused') {
    const allRefused = ledger.attempts > 0 && ledger.refusals === ledger.attempts;
    return allRefused ? undefined : `${ledger.refusals} of ${ledger.attempts} attempts were refused`;
  }
  if (cause === 'cancelled' || cause === 'lost') return 'that is no reason to fail';
  const rule = ruleFor(world, cause);
  if (rule >= 0) return `rule ${rule + 1} covers that and has budget left`;
  if (ledger.canonical === undefined) return 'there is no canonical object';
  return cause === 'killed' && ledger.notesOn(ledger.canonical).fenced ? "the kill was the fence's" : undefined;
}

function firesRightly(world: RecordView, what: string, rule: number, cause: EndCause | undefined): string | undefined {
  const { times = 0 } = world.store.job.header.plan.rules[rule] ?? {};
  if ((world.ledger.firings[rule] ?? 0) >= times)
    return `${what} is firing ${times + 1} of rule ${rule + 1}, which allows ${times}.`;
  if (cause === undefined || ruleFor(world, cause) !== rule)
    return `${what} fires rule ${rule + 1}, which is not the rule for ${cause}.`;
  return undefined;
}

export const budgetRespected: Invariant = {
  record: {
    attempt: ({ ledger }, { submission }) =>
      ledger.attempts >= MOST_ATTEMPTS &&
      `Submission ${submission} made more than ${MOST_ATTEMPTS} attempts that were not answered busy.`,
    authorize(world, { submission, triggerKey, rule, cause }) {
      const { ledger } = world;
      const what = `Submission ${submission}`;
      if (triggerKey === ledger.triggerKey) return `${what} answers the trigger ${triggerKey} a second time.`;
      if (rule !== undefined) return firesRightly(world, what, rule, cause);
      return !ledger.owed && `${what} answers neither a rule nor a person.`;
    },
    'hold-placed': (world, { hold }) =>
      hold.kind === 'recovery' &&
      hold.rule !== undefined &&
      firesRightly(world, 'The recovery hold', hold.rule, hold.cause),
  },
};

export const healthyRunSpared: Invariant = {
  call: {
    stop({ ledger, scheduler }, { request: { ref }, sender }) {
      if (ledger.terminal || !scheduler.find(ref)?.isOursAndLive) return undefined;
      const { chosen, fenced, endedBy } = ledger.notesOn(ref);
      return (
        chosen &&
        !fenced &&
        endedBy === 0 &&
        `A stop was sent by ${sender} to object ${ref}, which is canonical, was not fenced and has never ended.`
      );
    },
    'stop-job': ({ ledger }, { sender, byPerson }) =>
      !byPerson && !ledger.terminal && `The job was stopped by ${sender}, though it wants to run.`,
  },
};
