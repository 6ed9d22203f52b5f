import type { Next } from '../next/next.js';
import { NOTHING_DUE } from '../next/steps.js';
import type { JobId } from '../objects.js';
import type { Lease } from '../ports.js';
import type { Chain, Draft } from '../record/collections.js';
import { itemsOf } from '../record/collections.js';
import { type Fact, isEvidence } from '../record/facts.js';
import type { Job } from '../record/job.js';
import { type CallRequest, deadlineOf, type Request, type Result, type StoreRequest } from '../requests.js';
import { type Duration, type Instant, SECOND } from '../time.js';
import { type Agenda, agendaFor, type Capabilities, evidenceOf, labelTask } from './agenda.js';

export interface PassSettings extends Capabilities {
  readonly job: JobId;
  /** The lease's holder. */
  readonly name: string;
  readonly poll: Duration;
  readonly lease: Duration;
}

export type PassExit = 'settled' | 'displaced' | 'not-found';

/** A supervisor between two requests. It makes one pass after another until the job settles. */
export interface Pass {
  readonly settings: PassSettings;
  readonly request: Request<PassExit>;
  readonly lease: Lease | undefined;
  /** The record as read, while its Find is under way. */
  readonly job: Job | undefined;
  readonly findAt: Instant;
  readonly revision: number;
  readonly agenda: Agenda;
  /** Evidence that met a conflict, and is being committed against the new revision. */
  readonly recommit: Fact | undefined;
  readonly wake: Instant;
  readonly committed: boolean;
  /** A call failed, or may have been left out. */
  readonly callFailed: boolean;
  /**
   * The calls that ended late, or whose intent went unanswered, in this pass or in those that were cut short just before
   * it. The pass that follows leaves them out, so that they cannot starve the steps behind them.
   */
  readonly slowCalls: Chain<CallRequest>;
}

const RENEWAL_MARGIN = 5 * SECOND;
/** A pass is slow from this long after its Find was sent. */
const SLOW_AFTER = 5 * SECOND;
const FIND = { kind: 'find' } as const;

export function beginPass(settings: PassSettings, lease?: Lease, slowCalls?: Chain<CallRequest>): Pass {
  return {
    settings,
    request: settings.owner ? acquire(settings) : read(settings),
    lease,
    job: undefined,
    findAt: 0,
    revision: 0,
    agenda: undefined,
    recommit: undefined,
    wake: NOTHING_DUE,
    committed: false,
    callFailed: slowCalls !== undefined,
    slowCalls,
  };
}

/** The supervisor once its request has had this result. The next request is to be sent at `now`. */
export function resumePass(before: Pass, result: Result, now: Instant, next: Next): Pass {
  const { request, settings } = before;
  const pass = draftPass(before);
  // Only the store can say that the record is missing, and every pass asks it one of these first.
  if (result.kind === 'not-found' && (request.kind === 'acquire' || request.kind === 'read')) {
    return exit(pass, 'not-found');
  }
  switch (request.kind) {
    case 'sleep':
      return beginPass(settings, pass.lease, pass.slowCalls);
    case 'acquire':
      if (result.kind === 'not-owner' && pass.lease) return exit(pass, 'displaced');
      if (pass.agenda) return afterRenewal(pass, pass.agenda, result, now);
      if (result.kind !== 'leased') return sleep(pass, now);
      pass.lease = result.lease;
      return send(pass, read(settings));
    case 'read':
      return result.kind === 'record' ? afterRead(pass, result.job, now) : sleep(pass, now);
    case 'find': {
      const { job, findAt } = pass;
      pass.job = undefined;
      if (result.kind !== 'found' || !job) return sleep(pass, now);
      const steps = next(job, { objects: result.objects, findAt }, now);
      const last = steps[steps.length - 1];
      if (last?.kind === 'wait') pass.wake = last.wake;
      pass.agenda = agendaFor(job, steps, settings, findAt, now, pass.slowCalls);
      return proceed(pass, now);
    }
    case 'commit':
      return afterCommit(pass, request.fact, result, now);
    case 'set-labels':
      if (result.kind !== 'done') return sleep(pass, now);
      return pass.lease ? send(pass, { kind: 'release-lease', lease: pass.lease }) : exit(pass, 'settled');
    case 'release-lease':
      return exit(pass, 'settled');
    case 'create':
    case 'exit':
      return before;
    default:
      return afterCall(pass, request, result, now);
  }
}

/** Whether its request is the first of a pass. */
export function isBeginning({ settings, request, agenda, recommit }: Pass): boolean {
  return settings.owner ? request.kind === 'acquire' && !agenda : request.kind === 'read' && !recommit;
}

function afterRead(pass: Draft<Pass>, job: Job, now: Instant): Pass {
  pass.revision = job.revision;
  if (pass.recommit) return send(pass, commit(pass, pass.recommit));
  if (job.settled) {
    pass.agenda = { first: labelTask(job.state), rest: undefined };
    return proceed(pass, now);
  }
  pass.job = job;
  pass.findAt = now;
  return send(pass, FIND);
}

function afterCommit(pass: Draft<Pass>, fact: Fact, result: Result, now: Instant): Pass {
  switch (result.kind) {
    case 'done':
      if (pass.recommit) return cutShort(pass);
      pass.revision++;
      pass.committed = true;
      return proceed(pass, now);
    case 'conflict':
      if (!isEvidence(fact)) return cutShort(pass);
      pass.recommit = fact;
      pass.agenda = undefined;
      return send(pass, read(pass.settings));
    case 'not-owner':
      return exit(pass, 'displaced');
    default:
      // The revision is now in doubt, and so is any call that this commit was to precede.
      return sleep(pass, now, callsInTheWay(pass));
  }
}

/** A store that never answers one call's intent would otherwise starve the steps behind that call. */
function callsInTheWay({ agenda, slowCalls }: Pass): Chain<CallRequest> {
  if (!agenda?.rest || (agenda.first.kind !== 'open' && deadlineOf(agenda.first) === undefined)) return undefined;
  return { first: agenda.first as CallRequest, rest: slowCalls };
}

function afterCall(pass: Draft<Pass>, call: CallRequest, result: Result, now: Instant): Pass {
  if (isSlow(pass, now)) {
    pass.slowCalls = { first: call, rest: pass.slowCalls };
    // A person's requeue is tried once, so it gets a new pass, and with that a whole deadline.
    const hasNoEvidence = call.kind === 'stop' || result.kind === 'unknown';
    if (hasNoEvidence && itemsOf(pass.agenda).some(({ kind }) => kind === 'requeue')) return cutShort(pass);
  }
  if (call.kind === 'requeue' && call.part !== 3 && result.kind === 'done') {
    const part = call.part === 1 ? 2 : 3;
    pass.agenda = {
      first: { kind: 'requeue', call: call.call, ref: call.ref, part, deadline: call.deadline },
      rest: pass.agenda,
    };
    return proceed(pass, now);
  }
  const fact = evidenceOf(call, result, now);
  // A refused start or hold is an answer that changes what to do next. Any other failure would only be repeated.
  const isAnswer = fact !== undefined && (call.kind === 'start' || call.kind === 'hold');
  if ('reason' in result && !isAnswer) {
    pass.callFailed = true;
    if (call.kind === 'stop-job') pass.agenda = pass.agenda?.rest;
  }
  if (fact) pass.agenda = { first: { kind: 'write', fact }, rest: pass.agenda };
  return proceed(pass, now);
}

function proceed(pass: Draft<Pass>, now: Instant): Pass {
  const { agenda } = pass;
  if (!agenda) return pass.committed && !pass.callFailed ? beginPass(pass.settings, pass.lease) : sleep(pass, now);
  const task = agenda.first;
  // A decision whose call is already too late is not committed either: it would spend an attempt or an intent.
  const isIntent = task.kind === 'write' && !isEvidence(task.fact);
  const deadline = deadlineOf(isIntent && agenda.rest ? agenda.rest.first : task);
  if (deadline !== undefined && now > deadline) return cutShort(pass);
  if (pass.lease && agenda.rest && task.kind !== 'write' && task.kind !== 'requeue' && isSlow(pass, now)) {
    // If the lease ran out during this call, its next holder would begin again with the same calls.
    return send(pass, acquire(pass.settings));
  }
  pass.agenda = agenda.rest;
  if (task.kind !== 'write') return send(pass, task);
  // `next` counted on the sweep and the deliveries before it.
  if (task.fact.kind === 'settled' && pass.callFailed) return sleep(pass, now);
  return send(pass, commit(pass, task.fact));
}

/** The call is sent even if the store gave no answer, since the store fences every commit behind it. */
function afterRenewal(pass: Draft<Pass>, { first, rest }: NonNullable<Agenda>, result: Result, now: Instant): Pass {
  if (result.kind === 'leased' && result.lease.epoch !== pass.lease?.epoch)
    return beginPass(pass.settings, result.lease);
  if (now > (deadlineOf(first) ?? now)) return cutShort(pass);
  pass.agenda = rest;
  return send(pass, first as CallRequest);
}

function isSlow({ findAt }: Pass, now: Instant): boolean {
  return now - findAt > SLOW_AFTER;
}

function cutShort({ settings, lease, slowCalls }: Pass): Pass {
  return beginPass(settings, lease, slowCalls);
}

function sleep(pass: Draft<Pass>, now: Instant, leftOut?: Chain<CallRequest>): Pass {
  const poll = now + pass.settings.poll;
  pass.agenda = undefined;
  pass.recommit = undefined;
  pass.slowCalls = leftOut;
  return send(pass, { kind: 'sleep', until: pass.wake === NOTHING_DUE ? poll : Math.min(pass.wake, poll) });
}

/** Only a pass renews the lease, so one that would not outlast a sleep is extended by one poll. */
export function leaseDuration({ poll, lease }: Pick<PassSettings, 'poll' | 'lease'>): Duration {
  return lease >= poll + RENEWAL_MARGIN ? lease : lease + poll;
}

function acquire(settings: PassSettings): StoreRequest {
  return { kind: 'acquire', holder: settings.name, duration: leaseDuration(settings) };
}

function read({ job }: PassSettings): StoreRequest {
  return { kind: 'read', job };
}

/** Evidence goes without the lease: what a displaced supervisor was told is still a fact. */
function commit({ revision, lease }: Pass, fact: Fact): StoreRequest {
  return { kind: 'commit', revision, fact, lease: isEvidence(fact) ? undefined : lease };
}

function exit(pass: Draft<Pass>, value: PassExit): Pass {
  return send(pass, { kind: 'exit', value });
}

function send(pass: Draft<Pass>, request: Pass['request']): Pass {
  pass.request = request;
  return pass;
}

function draftPass(pass: Pass): Draft<Pass> {
  return {
    settings: pass.settings,
    request: pass.request,
    lease: pass.lease,
    job: pass.job,
    findAt: pass.findAt,
    revision: pass.revision,
    agenda: pass.agenda,
    recommit: pass.recommit,
    wake: pass.wake,
    committed: pass.committed,
    callFailed: pass.callFailed,
    slowCalls: pass.slowCalls,
  };
}
