import type { Chain } from '../../src/record/collections.js';
import { type EscalationKind, escalationKey, type Fact, isEvidence } from '../../src/record/facts.js';
import type { Invariant } from '../world/hooks.js';
import { hasCeased } from '../world/scheduler-calls.js';
import { formatClock } from '../world/trace.js';
import type { World } from '../world/world.js';

function liveObject({ scheduler }: World): string | undefined {
  const object = scheduler.objects.find(({ isOursAndLive }) => isOursAndLive);
  return object && `object ${object.ref} is ${object.state}`;
}

export const settledIsQuiet: Invariant = {
  record: {
    settled({ ledger, now }, _, { skew }) {
      if (!ledger.terminal) return 'The job settled before it had ended.';
      const requeue = ledger.calls.find(({ kind, until }) => kind === 'requeue' && now + skew < until);
      if (requeue)
        return `The job settled while a requeue could revive object ${requeue.ref} until ${formatClock(requeue.until)}.`;
      if (ledger.cancelled && !ledger.swept) return 'The cancelled job settled with no sweep since its last requeue.';
      return undefined;
    },
    any: ({ ledger }, fact) =>
      ledger.settled && !isEvidence(fact) && `The ${fact.kind} decision came after the job had settled.`,
  },
  commit: {
    settled(world) {
      const { strays, actors } = world;
      const live = liveObject(world);
      if (live) return `The job settled while ${live}.`;
      const start = [...strays, ...actors.map(({ flight }) => flight)].find(
        (flight) => flight?.request.kind === 'start',
      );
      return start && `The job settled while a start was on its way, to land at ${formatClock(start.landsAt)}.`;
    },
  },
  cluster(world) {
    const live = world.ledger.settled && liveObject(world);
    return live && `The job has settled, but ${live}.`;
  },
};

/** A pass that spins is caught as it happens, by the world's count of passes. */
export const progress: Invariant = {
  next({ ledger, store }, { job, discovery, steps }) {
    const { canonical } = ledger;
    if (canonical === undefined || job !== store.job || !ledger.notesOn(canonical).seenEnded) return undefined;
    const isRevived = discovery.objects.some(
      ({ ref, state, foreign }) => ref === canonical && state !== 'ended' && !foreign,
    );
    const isStopped = steps.some((step) => step.kind === 'stop' && step.ref === canonical);
    return isRevived && !isStopped && `Object ${canonical} is live again after its recorded end, and is left to run.`;
  },
  rest(world) {
    const problem = unfinishedBusiness(world);
    return problem && `Nothing more will happen, but ${problem}.`;
  },
};

function unfinishedBusiness(world: World): string | undefined {
  const { ledger, scheduler, settings, store } = world;
  const undelivered = settings.notifier && undeliveredIn(store.log);
  if (undelivered) return `the ${undelivered} escalation was never delivered`;
  if (ledger.settled)
    return store.labels.settled && store.labels.state === ledger.terminal
      ? undefined
      : 'the settled labels are not set';
  if (ledger.terminal) return `the ${ledger.terminal} job has not settled`;
  for (const { isOursAndLive, ref, state, requeueBit } of scheduler.objects) {
    if (!isOursAndLive) continue;
    if (ref !== ledger.canonical || ledger.recoveryHold) return `object ${ref} is left ${state}`;
    if (requeueBit && settings.requeuer) return `the requeue bit is left set on object ${ref}`;
  }
  return waitsUntold(world);
}

function undeliveredIn(newestFirst: Chain<Fact>): EscalationKind | undefined {
  const delivered = new Set<string>();
  for (let link = newestFirst; link; link = link.rest) {
    const fact = link.first;
    if (fact.kind === 'delivered') delivered.add(escalationKey(fact.escalation));
    if (fact.kind === 'escalate' && !delivered.has(escalationKey(fact.escalation))) return fact.escalation.kind;
  }
  return undefined;
}

/** A job that goes on may wait only for a person, who knows of it. */
function waitsUntold({ ledger, scheduler, settings }: World): string | undefined {
  const { canonical } = ledger;
  if (ledger.owed) return 'the next submission was never authorized';
  if (canonical === undefined)
    return ledger.toldOfUnresolved ? undefined : `submission ${ledger.submission} has no object, and nobody was told`;
  if (ledger.recoveryHold === 'for-cessation' && settings.cessation && hasCeased(scheduler, canonical)) {
    return `the job waits for object ${canonical} to cease, which it has`;
  }
  if (ledger.recoveryHold) return ledger.toldOfRecoveryHold ? undefined : 'nobody was told of the recovery hold';
  const object = scheduler.find(canonical);
  if (!object?.isOursAndLive) return `nothing was done about the end of object ${canonical}`;
  if (object.adminHold)
    return ledger.toldOfAdminHold ? undefined : `nobody was told of the admin hold on object ${canonical}`;
  if (ledger.hold !== undefined && object.holdInstance === ledger.hold) return undefined;
  return `object ${canonical} is left ${object.state}${object.holdInstance === undefined ? '' : ` under hold ${object.holdInstance}`}`;
}
