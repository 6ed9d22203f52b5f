import type { JobId } from '../../../src/core/objects.js';
import { stopReportOf } from '../../../src/core/objects.js';
import type { CallRequest, Result } from '../../../src/core/requests.js';
import { deadlineOf } from '../../../src/core/requests.js';
import type { Instant } from '../../../src/core/time.js';
import { formatDuration, SECOND } from '../../../src/core/time.js';
import type { InvariantName } from '../../judge/invariants/index.js';
import type { Flight } from '../../world/actor.js';
import { NEVER } from '../../world/clock.js';
import type { Fault } from '../../world/disturbance-types.js';
import { REFUSED } from '../../world/network.js';
import type { CommandNote } from '../../world/trace.js';
import { brief } from './data.js';
import type { Member } from './member.js';
import { announce, type PortCall } from './port-call.js';
import type { Change, Landing, Message } from './stack.js';

// A message's way from a process to the scheduler and back, and what a fault does to it.

/** A message that has been sent, as the judge needs it when it lands. */
interface Sent<Reply> {
  readonly member: Member;
  readonly message: Message<Reply>;
  readonly at: Instant;
  /** The calls whose own message it is. */
  readonly calls: readonly PortCall[];
  readonly fault: Fault | undefined;
  readonly note: CommandNote | undefined;
}

const NO_CHANGE: Result = { kind: 'refused', reason: 'the scheduler made no change' };
const NO_CALLS: readonly PortCall[] = [];

export function sendMessage<Reply>(
  member: Member,
  message: Message<Reply>,
  serve: (landing: Landing) => Reply,
): Promise<Reply> {
  const { deployment, process } = member;
  const { now, settings } = deployment;
  if (process.isInstant) return Promise.resolve(serve({ refusal: undefined, apply: () => NO_CHANGE }));
  const calls = callsBehind(member, message);
  const faulted = calls.find(({ flight, hasMetItsFault }) => flight?.fault && !hasMetItsFault)?.flight;
  const fault = faulted?.fault ?? deployment.takeFault(message.words[0] ?? '');
  for (const call of calls) call.hasMetItsFault = true;
  for (const call of calls) if (call.announce) deployment.later(() => announce(call));
  const sent: Sent<Reply> = { member, message, at: now, calls, fault, note: noteOf(member, message, fault) };
  const lateness = !faulted && fault?.is === 'request-late' ? (fault.by ?? 0) : 0;
  const landsAt = Math.max(now + settings.latency + lateness, faulted?.landsAt ?? 0);
  if (fault) deployment.trouble(landsAt - now + (fault.is === 'reply-late' ? (fault.by ?? 0) : 0));
  return new Promise((resolve) => {
    const isLost = fault?.is === 'request-lost' || (deployment.isSchedulerOut && message.keepsFor === undefined);
    if (isLost) return;
    const putDown = takeUp(sent, landsAt);
    const arrive = () => {
      const { schedulerOutageUntil } = deployment.focus;
      if (deployment.isSchedulerOut && schedulerOutageUntil <= now + (message.keepsFor ?? -1)) {
        deployment.schedule(schedulerOutageUntil - deployment.now, arrive);
        return;
      }
      putDown();
      if (!deployment.isSchedulerOut) answerWith(sent, land(sent, serve), resolve);
    };
    deployment.schedule(landsAt - now, arrive);
  });
}

function callsBehind(member: Member, { lists, changes }: Message<never>): readonly PortCall[] {
  const isLook = ({ method }: PortCall) => method === 'find' || method === 'ceased';
  return (
    (changes ?? lists)?.flatMap((job) => member.callsOn(job).filter((call) => isLook(call) === !changes)) ?? NO_CALLS
  );
}

/** Shows a change that is on its way to the judge, until the returned function is called. */
function takeUp({ member: { deployment }, message, calls }: Sent<never>, landsAt: Instant): () => void {
  const changing = message.changes ? calls : NO_CALLS;
  const undo = changing.map((call) => {
    const world = deployment.worldOf(call.job);
    const flight = { ...(call.flight as Flight), landsAt };
    const deadline = deadlineOf(flight.request) ?? NEVER;
    if (landsAt + world.mostSkew >= deadline + world.settings.callBound)
      world.brokenAssumption ??= `a ${flight.request.kind} call landed after it had expired`;
    call.changesUnderWay++;
    if (landsAt > world.now + world.settings.latency) world.strays = [...world.strays, flight];
    return () => {
      call.changesUnderWay--;
      world.strays = world.strays.filter((each) => each !== flight);
    };
  });
  return () => {
    for (const each of undo) each();
  };
}

function land<Reply>(sent: Sent<Reply>, serve: (landing: Landing) => Reply): Reply {
  const { member, message, calls, fault, note } = sent;
  const { deployment } = member;
  const refusal = fault?.is === 'refused' || fault?.is === 'busy' ? fault.is : undefined;
  const results = new Map<PortCall, Result>();
  const reply = serve({ refusal, apply: (job, change) => apply(sent, job, change, results) });
  if (note) note.outcome = message.show?.(reply) ?? '';
  for (const call of calls) {
    const world = deployment.worldOf(call.job);
    const look = () => world.scheduler.land((call.flight?.request ?? { kind: 'find' }) as CallRequest, world.now);
    const unchanged = refusal ? { ...REFUSED, kind: refusal } : message.changes ? NO_CHANGE : undefined;
    if (!results.has(call) && !call.landed) results.set(call, unchanged ?? look());
  }
  for (const [call, result] of results) {
    call.landed = result;
    const world = deployment.worldOf(call.job);
    if (call.flight) world.noteCallLanded(call, result);
  }
  return reply;
}

function apply(sent: Sent<never>, job: JobId, change: Change, results: Map<PortCall, Result>): Result {
  const { member, message, fault } = sent;
  const { deployment, process } = member;
  const world = deployment.worlds.get(job) ?? deployment.focus;
  const refuse = (invariant: InvariantName, problem: string) => {
    deployment.fail(world, invariant, `\`${message.words.join(' ')}\` of ${process.name} ${problem}.`);
    return NO_CHANGE;
  };
  if (change.kind !== 'start' && world.scheduler.find(change.ref)?.foreign)
    return refuse('foreign-untouched', `was aimed at object ${change.ref}, which is not ours`);
  const call = member.changesAsked.findLast(
    (each) => each.job === job && each.sentAt <= sent.at && asksFor(each, change),
  );
  if (!call || member.isElsewhere)
    return refuse('adapter-true', `made a change that no call had asked for: ${brief(change)}`);
  const { request } = call.flight as Flight;
  const overrun = sent.at + process.skew + (message.triesFor ?? 0) - (deadlineOf(request) ?? NEVER);
  if (overrun > 0) return refuse('adapter-true', `could be sent ${formatDuration(overrun)} after its call's deadline`);
  if (fault?.is === 'refused' || fault?.is === 'busy') return { ...REFUSED, kind: fault.is };
  if (change.kind === 'start') {
    if (call.landed?.kind === 'started') return refuse('adapter-true', 'made a second object for one call');
    world.scheduler.reusedRef = change.ref;
  }
  const isSweep = request.kind === 'stop-job';
  const result = world.scheduler.land(
    isSweep ? { kind: 'stop', ref: change.ref } : (request as CallRequest),
    world.now,
  );
  results.set(call, isSweep ? { kind: 'swept', report: stopReportOf(world.scheduler.listing) } : result);
  return result;
}

const REQUEUE_PARTS = ['set-requeue-bit', 'requeue', 'clear-requeue-bit'];

function asksFor({ flight }: PortCall, change: Change): boolean {
  const request = flight?.request as CallRequest;
  if (request.kind === 'stop-job') return change.kind === 'stop';
  if (request.kind === 'start')
    return change.kind === 'start' && change.submission === request.submission && change.attempt === request.attempt;
  if (!('ref' in request) || request.ref !== change.ref) return false;
  if (request.kind === 'hold') return change.kind === 'hold' && change.instance === request.instance;
  if (request.kind === 'requeue') return change.kind === REQUEUE_PARTS[request.part - 1];
  return change.kind === (request.kind === 'restore' ? 'clear-requeue-bit' : request.kind);
}

function answerWith<Reply>(
  { member, calls, fault, at }: Sent<Reply>,
  reply: Reply,
  resolve: (reply: Reply) => void,
): void {
  const { deployment, process } = member;
  if (fault?.is === 'reply-lost') return;
  const arrive = () => {
    // An adapter that has been kept waiting may have given up on the answer, or take it for that of a second try.
    for (const call of calls)
      call.isAnswered = fault?.by === undefined && process.pausedUntil < call.sentAt && at - call.sentAt < SECOND / 2;
    process.turn(() => resolve(reply));
  };
  deployment.schedule(
    deployment.settings.latency + (fault?.is === 'reply-late' ? (fault.by ?? 0) : 0),
    arrive,
    process,
  );
}

/** Each call under way in the process may be waiting for the message, so the trace shows it with those of its jobs. */
function noteOf(member: Member, { words, lists, changes }: Message<never>, fault: Fault | undefined) {
  member.deployment.focus.digest?.hasher.text(words[0] ?? '');
  if (!member.deployment.isTraced) return undefined;
  const note: CommandNote = { words, fault, isChange: changes !== undefined, outcome: '' };
  for (const job of changes ?? lists ?? member.deployment.jobs)
    for (const call of member.callsOn(job)) call.commands.push(note);
  return note;
}
