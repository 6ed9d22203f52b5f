import type { StepKind, StepOf } from '../../../src/core/next/steps.js';
import { END_CAUSES, isLive, type SchedulerObject, shown } from '../../../src/core/objects.js';
import { lookUp } from '../../../src/core/record/collections.js';
import { ESCALATION_KINDS } from '../../../src/core/record/facts.js';
import { type CallKind, callCouldLand, isTerminal, requeuesHaveExpired } from '../../../src/core/record/job.js';
import type { NextCall } from '../../world/trace.js';
import type { Probe } from '../hooks.js';
import { onlyIf } from '../watch.js';

// One probe for each arm of each step's condition, and for each guard that holds a step back.

function on<Kind extends StepKind>(
  kind: Kind,
  isReached: (step: StepOf<Kind>, call: NextCall) => boolean | undefined = () => true,
): Probe {
  return { step: { [kind]: (_: unknown, step: StepOf<Kind>, call: NextCall) => isReached(step, call) } };
}

function wasSeen(_: unknown, { obs }: StepOf<'observe'>, { job }: NextCall): boolean {
  return lookUp(job.objects, obs.ref)?.seen !== undefined;
}

function hasChangedBeyondState(_: unknown, { obs }: StepOf<'observe'>, { job }: NextCall): boolean {
  const seen = lookUp(job.objects, obs.ref)?.seen;
  if (!seen) return false;
  if (seen.cause !== obs.cause || seen.holdInstance !== obs.holdInstance || seen.adminHold !== obs.adminHold)
    return true;
  return (
    seen.restarts !== obs.restarts || seen.requeueBit !== obs.requeueBit || seen.restartsAsked !== obs.restartsAsked
  );
}

function onChangeOf(field: keyof SchedulerObject): Probe {
  const hasChanged = (_: unknown, { obs }: StepOf<'observe'>, { job }: NextCall) =>
    lookUp(job.objects, obs.ref)?.seen?.[field] !== obs[field];
  return { step: { observe: onlyIf(field === 'state' ? wasSeen : hasChangedBeyondState, hasChanged) } };
}

/** A pass had little to do, while the canonical object is at its gate or something is asked of it. */
function mayBeHeldBack(_: unknown, { job, discovery, steps }: NextCall): boolean {
  if (steps.length > 2 || job.latest?.end || isTerminal(job)) return false;
  const object = shown(discovery.objects, job.latest?.canonical);
  if (!object) return false;
  const isAskedOf = job.backendHold !== undefined || job.requeueIntent !== undefined;
  return isAskedOf || object.state === 'gated' || object.requeueBit || object.holdInstance !== undefined;
}

/** A pass had nothing to do about the canonical object, in this situation. */
function waits(isReached: (object: SchedulerObject, call: NextCall) => boolean | undefined): Probe {
  return {
    next: onlyIf(mayBeHeldBack, (_: unknown, call: NextCall) =>
      isReached(shown(call.discovery.objects, call.job.latest?.canonical) as SchedulerObject, call),
    ),
  };
}

const couldLand = ({ job, discovery }: NextCall, kind: CallKind, { ref }: SchedulerObject) =>
  callCouldLand(job, kind, ref, discovery.findAt);
const objectOf = ({ discovery }: NextCall, ref: string) => shown(discovery.objects, ref);
const rivalOf = ({ discovery }: NextCall, object: SchedulerObject) =>
  discovery.objects.find((other) => other !== object && !other.foreign && isLive(other));

export const STEP_PROBES: Record<string, Probe> = {
  'observe/new': on('observe', ({ obs }, { job }) => !lookUp(job.objects, obs.ref)?.seen),
  'observe/state': onChangeOf('state'),
  'observe/cause': onChangeOf('cause'),
  'observe/hold-instance': onChangeOf('holdInstance'),
  'observe/restarts': onChangeOf('restarts'),
  'observe/admin-hold': onChangeOf('adminHold'),
  'observe/requeue-bit': onChangeOf('requeueBit'),
  'observe/own-requeue': onChangeOf('restartsAsked'),
  'observe/foreign': on('observe', ({ obs }) => obs.foreign),
  'authorize/first': on('authorize', ({ submission }) => submission === 1),
  'authorize/rule': on('authorize', ({ triggerKey }) => triggerKey.startsWith('ended')),
  'authorize/after-back-off': on(
    'authorize',
    ({ rule }, { job }) => rule !== undefined && job.header.plan.rules[rule]?.after !== 0,
  ),
  'authorize/after-cessation': on('authorize', (_, { job }) => job.latest?.cessation?.ceased),
  'authorize/resubmit': on('authorize', (_, { job }) => job.latest?.resubmittedFrom !== undefined),
  'authorize/abandoned': on('authorize', (_, { job }) => job.latest?.abandoned),
  'start/first': on('start', ({ attempt }) => attempt === 1),
  'start/retry': on('start', ({ attempt }, { job }) => attempt > 1 && job.unresolved.length > 0),
  'start/last-retry': on('start', ({ attempt }, { job }) => attempt === 3 && job.latest?.busy === 0),
  'start/after-busy': on('start', ({ attempt }, { job }) => attempt > 1 && job.latest?.retryAt !== undefined),
  'canonical/alone': on(
    'canonical',
    ({ submission }, { discovery }) =>
      discovery.objects.filter((object) => object.submission === submission).length === 1,
  ),
  'canonical/lowest-of-several': on('canonical', ({ submission, attempt }, { discovery }) =>
    discovery.objects.some((object) => object.submission === submission && object.attempt > attempt),
  ),
  'canonical/ended': on('canonical', ({ ref }, call) => objectOf(call, ref)?.state === 'ended'),
  'open/wants-to-run': on('open', (_, { job }) => !job.backendHold),
  'open/held': on('open', (_, { job }) => job.backendHold !== undefined),
  'open/successor': on('open', ({ submission }) => submission > 1),
  'open/waits-for-admin': waits(({ state, adminHold }) => state === 'gated' && adminHold),
  'open/waits-for-duplicate': waits(
    (object, call) => object.state === 'gated' && rivalOf(call, object)?.submission === object.submission,
  ),
  'open/waits-for-earlier-object': waits(
    (object, call) => object.state === 'gated' && (rivalOf(call, object) ?? object).submission < object.submission,
  ),
  'open/waits-for-requeue-expiry': waits(
    ({ state }, { job, discovery }) => state === 'gated' && !requeuesHaveExpired(job, discovery.findAt),
  ),
  'retire/duplicate': on(
    'retire',
    ({ ref }, call) =>
      objectOf(call, ref)?.submission === call.job.latest?.number && ref !== call.job.latest?.canonical,
  ),
  'retire/abandoned': on(
    'retire',
    ({ ref }, call) =>
      call.job.earlier?.first.abandoned && objectOf(call, ref)?.submission === call.job.earlier.first.number,
  ),
  'retire/revived': on(
    'retire',
    ({ ref }, { job }) => ref === job.latest?.canonical || ref === job.earlier?.first.canonical,
  ),
  'stop/retired': on('stop', ({ detail }) => detail === 'retired'),
  'stop/terminal': on('stop', ({ detail }) => detail === 'terminal'),
  'stop/fenced': on('stop', ({ detail }) => detail === 'fenced'),
  'stop-job/first': on('stop-job', (_, { job }) => job.sweptAt === undefined),
  'stop-job/after-requeue-expiry': on('stop-job', (_, { job }) => job.sweptAt !== undefined),
  'place-hold/rule': on('place-hold', ({ hold }) => hold?.rule !== undefined && !hold.awaitsCessation),
  'place-hold/lost': on('place-hold', ({ hold }) => hold !== undefined && hold.rule === undefined),
  'place-hold/shared-checkpoint': on('place-hold', ({ hold }) => hold?.awaitsCessation),
  'place-hold/on-object': on('place-hold', ({ hold }) => hold === undefined),
  'place-hold/waits-out-older-call': waits(
    (object, call) => call.job.backendHold && object.holdInstance === undefined && call.steps.length === 1,
  ),
  'release-hold/released': on('release-hold', (_, { job }) => !job.backendHold),
  'release-hold/before-a-new-hold': on('release-hold', (_, { job }) => job.backendHold !== undefined),
  'release-hold/waits-out-release': waits(
    (object, call) => object.holdInstance !== undefined && couldLand(call, 'release', object),
  ),
  'requeue/asked': on('requeue'),
  'requeue/waits-for-running': waits(({ state }, { job }) => job.requeueIntent !== undefined && state !== 'running'),
  'requeue/waits-out-restore': waits(
    (object, call) => call.job.requeueIntent !== undefined && couldLand(call, 'restore', object),
  ),
  'restore/after-requeue': on('restore-requeue', (_, { job }) => job.requeuesExpire !== undefined),
  'restore/set-by-another': on('restore-requeue', (_, { job }) => job.requeuesExpire === undefined),
  'restore/waits-out-requeue': waits((object, call) => object.requeueBit && couldLand(call, 'requeue', object)),
  'restore/waits-out-restore': waits((object, call) => object.requeueBit && couldLand(call, 'restore', object)),
  'cease/first': on('cease', (_, { job }) => !job.latest?.cessation),
  'cease/again': on('cease', (_, { job }) => job.latest?.cessation !== undefined),
  'cease/purged-object': on('cease', ({ ref }, call) => !objectOf(call, ref)),
  'verified-stopped/seen-before': on(
    'verified-stopped',
    ({ ref }, { job }) => lookUp(job.objects, ref)?.seenAt !== undefined,
  ),
  'verified-stopped/only-in-a-reply': on(
    'verified-stopped',
    ({ ref }, { job }) => lookUp(job.objects, ref)?.seenAt === undefined,
  ),
  ...Object.fromEntries(
    [...END_CAUSES.filter((cause) => cause !== 'lost'), 'submit-refused'].map((cause) => [
      `outcome/${cause}`,
      on('outcome', (step) => step.cause === cause),
    ]),
  ),
  ...Object.fromEntries(
    ESCALATION_KINDS.map((kind) => [`escalate/${kind}`, on('escalate', ({ escalation }) => escalation === kind)]),
  ),
  'escalate/blocked/by-the-scheduler': on(
    'escalate',
    ({ escalation, subject }) => escalation === 'blocked' && subject.startsWith('object'),
  ),
  'escalate/blocked/by-hand': on('escalate', ({ subject }) => subject.startsWith('hold on')),
  'escalate/blocked/at-the-gate': on('escalate', ({ subject }) => subject.startsWith('gate of')),
  'restore/waits-for-own-requeue': waits(
    ({ requeueBit, restarts, restartsAsked = 0 }, { steps }) =>
      requeueBit && restartsAsked > restarts && !steps.some(({ kind }) => kind === 'restore-requeue'),
  ),
  'settle/outcome': on('settle', (_, { job }) => job.cancelledAt === undefined),
  'settle/cancelled': on('settle', (_, { job }) => job.cancelledAt !== undefined),
  'settle/after-unresolved-age': on('settle', (_, { job }) => job.unresolved.length > 0),
  'wait/nothing-due': { step: { wait: (_, { wake }) => wake === 0 } },
  ...wakeProbes({
    'hold-deadline': (wake, { job }) => wake === (job.recoveryHold ?? job.backendHold)?.until,
    'call-expiry': (wake, { job }) =>
      job.calls.length > 0 && job.calls.some(({ couldLandUntil }) => couldLandUntil === wake),
    'node-loss-window': (wake, { job }) =>
      job.latest?.canonical !== undefined &&
      wake - job.header.nodeLossWindow === lookUp(job.objects, job.latest.canonical)?.nodeLostAt,
    'unresolved-age': (wake, { job }) => wake - job.header.unresolvedAge === job.unresolved[0]?.at,
    'cleanup-deadline': (wake, { job }) => wake - job.header.cleanupDeadline === (job.cancelledAt ?? job.outcome?.at),
    'busy-back-off': (wake, { job }) => wake === job.latest?.retryAt,
  }),
};

function wakeProbes(arms: Record<string, (wake: number, call: NextCall) => boolean>): Record<string, Probe> {
  const isDue = (_: unknown, { wake }: StepOf<'wait'>) => wake !== 0;
  return Object.fromEntries(
    Object.entries(arms).map(([name, isReached]) => [
      `wait/${name}`,
      {
        step: { wait: onlyIf(isDue, (_: unknown, { wake }: StepOf<'wait'>, call: NextCall) => isReached(wake, call)) },
      },
    ]),
  );
}
