import type { Cause, EndCause } from '../../../src/core/objects.js';
import type { Fact, FactOf } from '../../../src/core/record/facts.js';
import { causeBit } from '../../world/true-object.js';
import { ruleFor } from '../due/recovering.js';
import type { Invariant, RecordView } from '../hooks.js';
import { MOST_ATTEMPTS } from '../rules.js';
import type { Truth } from '../truth.js';
import { earlyWarning } from './kinds.js';

// How a job ends, and what its plan allows.

const afterCancel = ({ ledger }: RecordView, { kind }: Fact) =>
  ledger.cancelled && `An ${kind} decision was committed after the cancel.`;

export const cancelFinal: Invariant = {
  record: { authorize: afterCancel, attempt: afterCancel, opening: afterCancel },
};

const afterOutcome = earlyWarning(
  ({ ledger }: RecordView, { kind }: Fact) =>
    ledger.outcome && `An ${kind} decision was committed after the job had ${ledger.outcome}.`,
);

export const outcomeFinal: Invariant = {
  record: {
    authorize: afterOutcome,
    attempt: afterOutcome,
    opening: afterOutcome,
    outcome: ({ ledger }, { outcome }) =>
      ledger.terminal && `The job had ended as ${ledger.terminal}, and then ${outcome}.`,
    conclude: ({ ledger }, { outcome }) =>
      ledger.terminal && `The job had ended as ${ledger.terminal}, and then was said to have ${outcome}.`,
    any: ({ ledger: { terminal }, store: { job } }) =>
      terminal && job.state !== terminal && `The job had ended as ${terminal}, and now is ${job.state}.`,
  },
};

/** Why the canonical object cannot be said to have ended by this cause, if it cannot. */
function disproof({ ledger, scheduler }: Truth, cause: EndCause): string | undefined {
  const ref = ledger.canonical;
  if (ref === undefined) return 'there is no canonical object';
  const { endedBy, fenced } = ledger.notesOn(ref);
  const isGone = !scheduler.find(ref);
  if (cause === 'lost') return isGone ? undefined : `the scheduler still has object ${ref}`;
  if (cause === 'node-loss' && fenced && (isGone || endedBy & (causeBit('killed') | causeBit('lost'))))
    return undefined;
  return endedBy & causeBit(cause) ? undefined : `no execution of object ${ref} ended so`;
}

function untrue(
  { outcome, cause }: FactOf<'outcome'>,
  problem: string | false | undefined,
): string | false | undefined {
  return problem && `The job ${outcome} with cause ${cause}, but ${problem}.`;
}

export const outcomeTrue: Invariant = {
  record: {
    outcome: (world, fact) => untrue(fact, falsehoodIn(world, fact.outcome, fact.cause)),
    conclude: ({ ledger }, { outcome }) =>
      !(ledger.recoveryHold && ledger.latest.end?.cause === 'lost') &&
      `A person's word that the job ${outcome} was taken, though it was not held as lost.`,
  },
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
    const { refusals, attemptsSpent } = ledger.latest;
    return refusals > 0 && refusals === attemptsSpent
      ? undefined
      : `${refusals} of ${attemptsSpent} attempts were refused`;
  }
  if (cause === 'cancelled' || cause === 'lost') return 'that is no reason to fail';
  const rule = ruleFor(world.ledger, world.store.job.header, cause);
  if (rule >= 0) return `rule ${rule + 1} covers that and has budget left`;
  if (ledger.canonical === undefined) return 'there is no canonical object';
  return cause === 'killed' && ledger.notesOn(ledger.canonical).fenced ? "the kill was the fence's" : undefined;
}

function firesRightly(world: RecordView, what: string, rule: number, cause: EndCause | undefined): string | undefined {
  const { times = 0 } = world.store.job.header.plan.rules[rule] ?? {};
  if ((world.ledger.firings[rule] ?? 0) >= times)
    return `${what} is firing ${times + 1} of rule ${rule + 1}, which allows ${times}.`;
  if (cause === undefined || ruleFor(world.ledger, world.store.job.header, cause) !== rule)
    return `${what} fires rule ${rule + 1}, which is not the rule for ${cause}.`;
  return undefined;
}

export const budgetRespected: Invariant = {
  record: {
    attempt: earlyWarning(
      ({ ledger }, { submission }) =>
        ledger.latest.attemptsSpent >= MOST_ATTEMPTS &&
        `Submission ${submission} made more than ${MOST_ATTEMPTS} attempts that were not answered busy.`,
    ),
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
