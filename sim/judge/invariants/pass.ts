import type { Fact } from '../../../src/core/record/facts.js';
import type { CallRequest, Result } from '../../../src/core/requests.js';
import type { Pass } from '../../../src/core/supervise/pass.js';
import { formatDuration, type Instant } from '../../../src/core/time.js';
import type { Actor } from '../../world/actor.js';
import type { Invariant, Resumption } from '../hooks.js';
import { holdsAtAnyRevision, NO_WAKE, TIME_FOR_A_PASS, TIME_TO_SEND } from '../rules.js';
import type { Truth } from '../truth.js';
import { wrongField } from './facts.js';

// The table of a pass in the protocol's page: what a supervisor does next, for each thing that it is told.

export const passDiscipline: Invariant = {
  resumes(world, resumption, supervisor) {
    const { before, result, after } = resumption;
    if (isRoutine(resumption)) return undefined;
    const now = world.now + supervisor.skew;
    const due = dueNext(resumption, supervisor, now) ?? flawInRequest(world, resumption, supervisor, now);
    return (
      due &&
      `After ${result.kind} in answer to its ${before.request.kind}, ${supervisor.name} went on to ${describe(after)}, but ${due}.`
    );
  },
};

/** Most results are of these two kinds, so they are spared the table. */
function isRoutine({ before, result, after }: Resumption): boolean {
  if (result.kind === 'leased') return !before.agenda && after.request.kind === 'read';
  return result.kind === 'record' && !before.recommit && !result.job.settled && after.request.kind === 'find';
}

/** Whether its request is the first of a pass. */
function begins({ request, agenda, recommit, settings }: Pass): boolean {
  return request.kind === (settings.owner ? 'acquire' : 'read') && !agenda && !recommit;
}

function describe(pass: Pass): string {
  const { request } = pass;
  if (request.kind === 'commit') return `commit ${request.fact.kind}`;
  if (request.kind === 'exit') return `end as ${request.value}`;
  return begins(pass) ? 'a new pass' : request.kind;
}

function sleeps({ request }: Pass): string | undefined {
  return request.kind === 'sleep' ? undefined : 'it was to sleep';
}

function beginsAgain(pass: Pass): string | undefined {
  return begins(pass) ? undefined : 'a new pass was due at once';
}

function ends({ request }: Pass, as: string): string | undefined {
  return request.kind === 'exit' && request.value === as ? undefined : `it was to end as ${as}`;
}

function sends({ request }: Pass, kind: Pass['request']['kind']): string | undefined {
  return request.kind === kind ? undefined : `${kind} was due`;
}

function dueNext(resumption: Resumption, supervisor: Actor, now: Instant): string | undefined {
  const { before, result, after } = resumption;
  const { request } = before;
  if (result.kind === 'not-found' && (request.kind === 'acquire' || request.kind === 'read'))
    return ends(after, 'not-found');
  switch (request.kind) {
    case 'acquire':
      if (result.kind === 'not-owner' && before.lease) return ends(after, 'displaced');
      if (before.agenda) return afterRenewal(resumption, now);
      return result.kind === 'leased' ? sends(after, 'read') : sleeps(after);
    case 'read':
      if (result.kind !== 'record') return sleeps(after);
      if (!before.recommit) return sends(after, result.job.settled ? 'set-labels' : 'find');
      return after.request.kind === 'commit' && after.request.fact === before.recommit
        ? undefined
        : 'the evidence that met a conflict was to be committed again';
    case 'find':
      return result.kind === 'found'
        ? (sendsNoneLeftOut(resumption) ?? goesOn(resumption, supervisor, now))
        : sleeps(after);
    case 'commit':
      if (result.kind === 'done') return before.recommit ? beginsAgain(after) : goesOn(resumption, supervisor, now);
      if (result.kind === 'not-owner') return ends(after, 'displaced');
      if (result.kind !== 'conflict') return sleeps(after) ?? leavesOut(resumption, callInTheWay(before));
      if (!holdsAtAnyRevision(request.fact)) return beginsAgain(after);
      return after.recommit === request.fact ? sends(after, 'read') : 'evidence was to be committed again';
    case 'set-labels':
      if (result.kind !== 'done') return sleeps(after);
      return before.settings.owner ? sends(after, 'release-lease') : ends(after, 'settled');
    case 'release-lease':
      return ends(after, 'settled');
    case 'create':
    case 'sleep':
    case 'exit':
      return undefined;
    default:
      return afterCall(resumption, request, supervisor, now);
  }
}

/** The call that waited for this commit, if steps wait behind it. */
function callInTheWay({ agenda }: Pass): CallRequest | undefined {
  const call = agenda?.rest && agenda.first;
  return call && (call.kind === 'open' || 'deadline' in call) ? call : undefined;
}

/** The next pass is to leave out this call, if one is given, and no other that it was not to already. */
function leavesOut({ before, after }: Resumption, call: CallRequest | undefined): string | undefined {
  const added = after.slowCalls === before.slowCalls ? undefined : after.slowCalls?.first;
  if (added === call) return undefined;
  return `its next pass was ${call ? '' : 'not '}to leave out the ${(call ?? added)?.kind}`;
}

function sendsNoneLeftOut({ before, after }: Resumption): string | undefined {
  for (let out = before.slowCalls; out; out = out.rest) {
    const { kind, ref }: { kind: string; ref?: string } = out.first;
    // Deliveries come last, so they stand in nothing's way.
    const isIt = (task: { kind: string; ref?: string }) => task.kind === kind && task.ref === ref && kind !== 'notify';
    let isThere = isIt(after.request);
    for (let link = after.agenda; link; link = link.rest) isThere ||= isIt(link.first);
    if (isThere) return `this pass was to leave out the ${kind}`;
  }
  return undefined;
}

function afterRenewal({ before, result, after }: Resumption, now: Instant): string | undefined {
  const call = before.agenda?.first as CallRequest;
  const isNewEpoch = result.kind === 'leased' && result.lease.epoch !== before.lease?.epoch;
  return isNewEpoch || ('deadline' in call && now > call.deadline) ? beginsAgain(after) : sends(after, call.kind);
}

function afterCall(resumption: Resumption, call: CallRequest, supervisor: Actor, now: Instant): string | undefined {
  const { before, result, after } = resumption;
  const { request } = after;
  const isOver = request.kind === 'sleep' || (begins(after) && !before.agenda);
  const flaw = isOver ? undefined : leavesOut(resumption, isSlow(supervisor, now) ? call : undefined);
  if (flaw) return flaw;
  if (isSlow(supervisor, now) && (call.kind === 'stop' || result.kind === 'unknown')) {
    for (let link = before.agenda; link; link = link.rest) if (link.first.kind === 'requeue') return beginsAgain(after);
  }
  if (call.kind === 'requeue' && call.part < 3 && result.kind === 'done') {
    if (now > call.deadline) return beginsAgain(after);
    return request.kind === 'requeue' && request.part === call.part + 1 ? undefined : 'the next part was due';
  }
  const evidence = evidenceIn(call, result);
  if (evidence) {
    if (request.kind !== 'commit') return `its answer was to be committed as ${evidence.kind}`;
    evidence.at = now;
    return wrongField('the fact', request.fact, evidence)?.slice(0, -1);
  }
  if (
    request.kind === 'commit' &&
    (isAnswer(request.fact) || (request.fact.kind === 'stop-job') !== isSweep(call, result))
  )
    return 'that is not what the call answered';
  return goesOn(resumption, supervisor, now);
}

function isSweep(call: CallRequest, result: Result): boolean {
  return call.kind === 'stop-job' && result.kind === 'swept';
}

/** With no port for them, a hold is refused and cessation denied without a call. */
function isAnswer(fact: Fact): boolean {
  return (
    fact.kind === 'reply' || fact.kind === 'delivered' || (fact.kind === 'hold-refused' && fact.call !== undefined)
  );
}

/** The fact that a call's result adds to the record, if it adds one. */
function evidenceIn(call: CallRequest, result: Result): (Pick<Fact, 'kind'> & Record<string, unknown>) | undefined {
  if (call.kind === 'ceased')
    return { kind: 'cessation', ref: call.ref, ceased: result.kind === 'answered' && result.ceased };
  if (call.kind === 'notify')
    return result.kind === 'done' ? { kind: 'delivered', escalation: call.escalation } : undefined;
  if (result.kind === 'unknown' || !('deadline' in call)) return undefined;
  const reason = 'reason' in result ? result.reason : undefined;
  if (call.kind === 'start') {
    const answer = result.kind === 'started' ? { result: 'done', ref: result.ref } : { result: result.kind, reason };
    return { kind: 'reply', to: 'start', submission: call.submission, attempt: call.attempt, answer };
  }
  if (call.kind === 'hold' && result.kind === 'refused')
    return { kind: 'hold-refused', call: call.call, instance: call.instance, reason };
  return { kind: 'reply', to: 'call', call: call.call, result: result.kind };
}

function isSlow({ findSentAt }: Actor, now: Instant): boolean {
  return now - findSentAt > TIME_FOR_A_PASS;
}

/** The pass takes its next step, or has none left. */
function goesOn({ before, after }: Resumption, supervisor: Actor, now: Instant): string | undefined {
  const { basis, revisionRead, hasCallFailed, findSentAt } = supervisor;
  const goesAgain = basis > revisionRead && !hasCallFailed;
  if (after.request.kind === 'sleep') return goesAgain ? 'a new pass was due at once' : undefined;
  // A deadline that has passed ends a pass too, and none is this near to the Find.
  if (begins(after)) {
    if (before.agenda) return now - findSentAt > TIME_TO_SEND ? undefined : 'it had steps left, and time for them';
    return goesAgain || now - findSentAt > TIME_TO_SEND ? undefined : 'it was to sleep';
  }
  const { request, agenda } = after;
  if (request.kind === 'commit' || request.kind === 'set-labels' || !agenda) return undefined;
  const isRenewalDue = after.settings.owner && isSlow(supervisor, now);
  if (request.kind !== 'acquire') return isRenewalDue && request.kind !== 'requeue' ? 'a renewal was due' : undefined;
  return isRenewalDue && agenda.rest && agenda.first.kind !== 'requeue' ? undefined : 'no renewal was due';
}

const PORT_OF: Readonly<Partial<Record<Pass['request']['kind'], 'holder' | 'requeuer' | 'cessation' | 'notifier'>>> = {
  ...{ hold: 'holder', release: 'holder', requeue: 'requeuer', restore: 'requeuer' },
  ...{ ceased: 'cessation', notify: 'notifier' },
};

function flawInRequest(
  { settings }: Truth,
  resumption: Resumption,
  supervisor: Actor,
  now: Instant,
): string | undefined {
  const { request } = resumption.after;
  switch (request.kind) {
    case 'read':
    case 'find':
      return undefined;
    case 'sleep': {
      const { wake } = supervisor;
      const until = Math.min(now + settings.poll, wake === NO_WAKE ? now + settings.poll : wake);
      if (request.until === until) return undefined;
      return `it was to wake ${formatDuration(Math.abs(until - request.until))} ${until < request.until ? 'sooner' : 'later'}`;
    }
    case 'acquire': {
      const { lease, poll } = settings;
      const duration = lease < poll + TIME_FOR_A_PASS ? lease + poll : lease;
      return request.duration === duration ? undefined : `the lease was to be taken for ${formatDuration(duration)}`;
    }
    case 'commit': {
      const { fact, lease } = request;
      if (holdsAtAnyRevision(fact)) return lease && 'evidence carries no lease';
      const deadline = 'deadline' in fact ? fact.deadline : fact.kind === 'attempt' ? fact.at + TIME_TO_SEND : now;
      return now > deadline ? 'the deadline of its call has passed' : undefined;
    }
    default: {
      const port = PORT_OF[request.kind];
      return port && !settings[port] ? `it has no ${port}` : undefined;
    }
  }
}
