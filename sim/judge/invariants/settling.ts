import type { Ref } from '../../../src/core/objects.js';
import { formatClock } from '../../world/clock.js';
import { subjectOfRecovery } from '../due/concerns.js';
import type { Invariant } from '../hooks.js';
import { holdsAtAnyRevision } from '../rules.js';
import type { Truth } from '../truth.js';
import { earlyWarning } from './kinds.js';

function liveObject({ scheduler }: Truth): string | undefined {
  const object = scheduler.objects.find(({ isOursAndLive }) => isOursAndLive);
  return object && `object ${object.ref} is ${object.state}`;
}

export const settledIsQuiet: Invariant = {
  record: earlyWarning({
    settled({ ledger, now }, _, { skew }) {
      if (!ledger.terminal) return 'The job settled before it had ended.';
      const requeue = ledger.calls.find(({ kind, until }) => kind === 'requeue' && now + skew < until);
      if (requeue)
        return `The job settled while a requeue could revive object ${requeue.ref} until ${formatClock(requeue.until)}.`;
      if (ledger.cancelled && ledger.swept !== 'for-good')
        return 'The cancelled job settled with no sweep since its last requeue.';
      return undefined;
    },
    any: ({ ledger }, fact) =>
      ledger.settled && !holdsAtAnyRevision(fact) && `The ${fact.kind} decision came after the job had settled.`,
  }),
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

/** A pass that spins is caught as it happens, by the driver's count of passes. */
export const progress: Invariant = {
  next: earlyWarning(({ ledger, store }, { job, discovery, steps }) => {
    const { canonical } = ledger;
    if (canonical === undefined || job !== store.job || !ledger.notesOn(canonical).seenEnded) return undefined;
    const isRevived = discovery.objects.some(
      ({ ref, state, foreign }) => ref === canonical && state !== 'ended' && !foreign,
    );
    const isStopped = steps.some((step) => step.kind === 'stop' && step.ref === canonical);
    return isRevived && !isStopped && `Object ${canonical} is live again after its recorded end, and is left to run.`;
  }),
  rest(world) {
    const problem = unfinishedBusiness(world);
    return problem && `Nothing more will happen, but ${problem}.`;
  },
};

function unfinishedBusiness(world: Truth): string | undefined {
  const { ledger, scheduler, settings, store } = world;
  const undelivered = settings.notifier && ledger.undelivered[0]?.kind;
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

/** A job that goes on may wait only for a person, who knows of it. */
function waitsUntold({ ledger, scheduler, settings }: Truth): string | undefined {
  const { canonical } = ledger;
  if (ledger.owed) return 'the next submission was never authorized';
  const subject = `submission ${ledger.submission}`;
  if (canonical === undefined)
    return ledger.hasTold('unresolved-submission', subject)
      ? undefined
      : `${subject} has no object, and nobody was told`;
  if (ledger.recoveryHold === 'for-cessation' && settings.cessation && isProvablyDead(scheduler, canonical)) {
    return `the job waits for object ${canonical} to cease, which it has`;
  }
  if (ledger.recoveryHold) {
    const isTold =
      ledger.hasTold('recovery-hold', subjectOfRecovery(ledger)) || ledger.hasTold('lost', subjectOfRecovery(ledger));
    return isTold ? undefined : 'nobody was told of the recovery hold';
  }
  const object = scheduler.find(canonical);
  if (!object?.isOursAndLive) return `nothing was done about the end of object ${canonical}`;
  if (object.adminHold)
    return ledger.hasTold('admin-hold', `object ${canonical}`)
      ? undefined
      : `nobody was told of the admin hold on object ${canonical}`;
  if ((object.blocked || object.userHold) && ledger.hasToldOfBlock(canonical)) return undefined;
  if (ledger.hold !== undefined && object.holdInstance === ledger.hold) return undefined;
  return `object ${canonical} is left ${object.state}${object.holdInstance === undefined ? '' : ` under hold ${object.holdInstance}`}`;
}

function isProvablyDead({ objects, unreachable }: Truth['scheduler'], ref: Ref): boolean {
  return (
    !objects.some((object) => object.ref === ref && object.isOursAndLive) &&
    !unreachable.some((node) => node.ref === ref)
  );
}
