import { lookUp } from '../../../src/core/record/collections.js';
import type { PortRequest } from '../../../src/core/requests.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import { callCode, escalationCode, factCode, objectStateCode, resultCode } from '../../world/codes.js';

// A world's abstract state, as a few numbers called cells. Each pairs the job's phase with one other aspect, since
// whole states are so many that all of them are rare. Nothing here knows of any mistake or invariant.

/** Packs small numbers into one. It may wrap, which at worst makes two cells one. */
function add(cell: number, part: number): number {
  const mixed = Math.imul(Math.imul(cell, 0x2f0b4c47) + part + 1, 0x9e3779b1);
  return (mixed ^ (mixed >>> 15)) & 0x3fffffff;
}

const bits = (a: unknown, b?: unknown, c?: unknown, d?: unknown, e?: unknown, f?: unknown) =>
  (a ? 1 : 0) | (b ? 2 : 0) | (c ? 4 : 0) | (d ? 8 : 0) | (e ? 16 : 0) | (f ? 32 : 0);

export interface CellVisitor {
  /** A cell of twice the `worth` is as rare as another that half as many runs have been in. */
  visit(cell: number, worth: number, world: MachineWorld): void;
}

/** What is held up shows its harm only after further steps, so its cells are tried more often. */
const HELD_UP = 3;

export function visitCells(world: MachineWorld, visitor: CellVisitor): void {
  const phase = phaseOf(world) << 3;
  visitor.visit(add(phase | 1, nodesOf(world)), 1, world);
  // All that is left of a settled job is what a person is told about its processes.
  if (world.store.job.settled) return;
  visitor.visit(add(phase, callsOf(world)), 1, world);
  visitor.visit(add(phase | 2, othersOf(world)), 1, world);
  const unseen = unseenOf(world);
  if (unseen > 0) visitor.visit(add(phase | 3, unseen), 1, world);
  if (world.factWritten) visitor.visit(add(phase | 4, latestFactsOf(world)), 1, world);
  for (const { request } of world.strays) visitor.visit(add(phase | 5, pendingOf(world, request)), HELD_UP, world);
  for (const { stage, pausedUntil, machine, result, isPerson } of world.actors) {
    if (stage !== 'waiting' || (pausedUntil <= world.now && !isPerson)) continue;
    const reply = result.kind === 'answered' && result.ceased ? -1 : resultCode(result.kind);
    const pending = add(pendingOf(world, machine.request as PortRequest), reply);
    visitor.visit(add(phase | (isPerson ? 6 : 7), pending), HELD_UP, world);
  }
}

function phaseOf({ store: { job }, scheduler }: MachineWorld): number {
  const { latest, recoveryHold } = job;
  if (job.settled) return bits(job.earlier);
  const object = scheduler.find(latest?.canonical);
  const ending = bits(job.cancelledAt !== undefined, job.outcome, latest?.end, latest?.canonical, job.earlier);
  const holds = bits(job.backendHold, recoveryHold, recoveryHold?.awaitsCessation, object?.nodeLostAt !== undefined);
  return add(add(ending, holds), objectStateCode(object?.state));
}

/** What has been asked of the canonical object, and what it carries. */
function callsOf({ store: { job }, scheduler, now }: MachineWorld): number {
  let open = 0;
  for (const { kind, couldLandUntil } of job.calls) if (now < couldLandUntil) open |= 1 << callCode(kind);
  const object = scheduler.find(job.latest?.canonical);
  const asked = add(open, bits(job.requeueIntent, now < (job.requeuesExpire ?? 0), job.holdsPlaced > 1));
  if (!object) return asked;
  const { requeueBit, holdInstance, restarts, adminHold, userHold, blocked, asksForRestart } = object;
  const isOldHold = holdInstance !== undefined && holdInstance !== job.backendHold?.instance;
  const carried = bits(requeueBit, holdInstance, isOldHold, restarts, asksForRestart > restarts, adminHold);
  return add(add(asked, carried), bits(userHold, blocked, job.latest?.openAgainAt));
}

/** Where processes may live on, and what the record makes of that. */
function nodesOf({ store: { job, successor }, scheduler }: MachineWorld): number {
  const { latest, header } = job;
  const recorded = latest?.canonical === undefined ? undefined : lookUp(job.objects, latest.canonical);
  const { zombies, unreachable } = scheduler;
  const truth = bits(
    zombies.length,
    zombies[0]?.isDying,
    unreachable.length,
    header.checkpoint === 'shared',
    successor,
  );
  if (!recorded) return truth;
  const { lost, nodeLostAt, fencedAt, unprovenOn, retired, restarts } = recorded;
  const known = bits(lost, nodeLostAt !== undefined, fencedAt !== undefined, unprovenOn.length, retired, restarts);
  return add(add(truth, known), bits(latest?.cessation, latest?.cessation?.ceased, latest?.resubmittedFrom));
}

/** Attempts, and the objects besides the canonical one. */
function othersOf({ store: { job }, scheduler }: MachineWorld): number {
  const { latest, unresolved } = job;
  let others = 0;
  for (const { ref, foreign, state, submission } of scheduler.objects) {
    if (ref === latest?.canonical) continue;
    others |= foreign
      ? 1
      : (state === 'ended' ? 2 : state === 'gated' ? 8 : 32) << Number(submission === latest?.number);
  }
  const isOld = unresolved.length > 0 && unresolved[0]?.submission !== latest?.number;
  return add(others, bits(unresolved.length, isOld, latest?.busy, latest?.refused, latest?.abandoned, job.undelivered));
}

/** How the canonical object has changed since the record last saw it, or 0. */
function unseenOf({ store: { job }, scheduler }: MachineWorld): number {
  const ref = job.latest?.canonical;
  const seen = ref === undefined ? undefined : lookUp(job.objects, ref)?.seen;
  const view = scheduler.find(ref)?.view;
  if (!seen || seen === view) return 0;
  const then = add(objectStateCode(seen.state), bits(seen.cause === 'node-loss'));
  if (!view) return then;
  const changes = bits(
    view.cause === 'node-loss',
    view.unproven,
    view.restartsAsked !== seen.restartsAsked,
    view.nodes[0] !== seen.nodes[0],
    view.adminHold !== seen.adminHold,
    view.requeueBit !== seen.requeueBit,
  );
  return add(add(then, changes), Math.min(2, view.restarts - seen.restarts));
}

function latestFactsOf({ store: { log } }: MachineWorld): number {
  const fact = log?.first;
  const kinds = add(factCode(fact?.kind), factCode(log?.rest?.first.kind));
  if (fact?.kind === 'escalate') return add(kinds, escalationCode(fact.escalation.kind));
  return fact?.kind === 'observe' ? add(kinds, bits(fact.object.cause === 'node-loss')) : kinds;
}

/** A request or a reply that is held up, and how far the world has moved on from it. */
function pendingOf({ store: { job, ownership } }: MachineWorld, request: PortRequest): number {
  const kind = callCode(request.kind);
  if (request.kind === 'commit') {
    const epochs = request.lease ? Math.min(2, ownership.epoch - request.lease.epoch) : -1;
    return add(add(add(kind, factCode(request.fact.kind)), epochs), bits(request.revision === job.revision));
  }
  if (request.kind === 'start') return add(kind, bits(request.submission === job.latest?.number));
  return 'ref' in request
    ? add(add(kind, bits(request.ref === job.latest?.canonical)), 'part' in request ? request.part : 0)
    : kind;
}
