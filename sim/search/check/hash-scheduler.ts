import type { SchedulerObject } from '../../../src/core/objects.js';
import { causeCode } from '../../world/codes.js';
import type { Scheduler } from '../../world/scheduler.js';
import type { StateHasher } from '../../world/state-hasher.js';
import type { TrueObject } from '../../world/true-object.js';
import type { HashPlan } from './hash-plan.js';
import { CONSTANT, DERIVED, HASHED, leftOut, ONLY_SHOWN } from './hash-plan.js';

export const SCHEDULER_PLAN: HashPlan<Scheduler> = {
  objects: HASHED,
  zombies: HASHED,
  unreachable: HASHED,
  serial: HASHED,
  reusedRef: HASHED,
  created: leftOut('only a story or a user counts them'),
  executions: leftOut('only a story or a user counts them'),
  nodesUsed: leftOut('nodes count back from it'),
  edits: leftOut('it only tells that something has changed'),
  settings: CONSTANT,
  runs: CONSTANT,
  nodesEach: CONSTANT,
  due: DERIVED,
  areLastNodesFree: DERIVED,
  listing: DERIVED,
};

export const TRUE_OBJECT_PLAN: HashPlan<TrueObject> = {
  serial: HASHED,
  ref: HASHED,
  submission: HASHED,
  attempt: HASHED,
  foreign: HASHED,
  state: HASHED,
  gateOpen: HASHED,
  holdInstance: HASHED,
  adminHold: HASHED,
  restarts: HASHED,
  requeueBit: HASHED,
  fate: HASHED,
  exitCode: HASHED,
  unproven: HASHED,
  endedBy: HASHED,
  nodes: HASHED,
  changesAt: HASHED,
  completesAt: HASHED,
  nodeLostAt: HASHED,
  lostIndex: HASHED,
  lossNoticed: HASHED,
  stopDelay: HASHED,
  detached: HASHED,
  userHold: HASHED,
  blocked: HASHED,
  restartsAsked: HASHED,
  asksForRestart: HASHED,
  style: CONSTANT,
  view: DERIVED,
  cachedView: DERIVED,
  isOursAndLive: DERIVED,
  isExecuting: DERIVED,
  isEnding: DERIVED,
};

export const SHOWN_OBJECT_PLAN: HashPlan<SchedulerObject> = {
  ref: HASHED,
  submission: HASHED,
  attempt: HASHED,
  state: HASHED,
  cause: HASHED,
  holdInstance: HASHED,
  adminHold: HASHED,
  restarts: HASHED,
  requeueBit: HASHED,
  foreign: HASHED,
  exitCode: HASHED,
  unproven: HASHED,
  nodes: HASHED,
  blocked: HASHED,
  restartsAsked: HASHED,
  reason: ONLY_SHOWN,
  startedAt: ONLY_SHOWN,
  endedAt: ONLY_SHOWN,
};

export function hashScheduler(scheduler: Scheduler, hash: StateHasher): void {
  const { hasher } = hash;
  const { objects, zombies, unreachable } = scheduler;
  hasher.word(scheduler.serial ^ (objects.length << 12) ^ (zombies.length << 20) ^ (unreachable.length << 26));
  hash.text(scheduler.reusedRef);
  if (scheduler.settings.reusesNodes) hasher.flag(scheduler.areLastNodesFree);
  for (const object of objects) {
    hash.object(object.view);
    hasher.word(
      (causeCode(object.fate) + 1) | (object.gateOpen ? 64 : 0) | (object.detached ? 32 : 0) | (object.serial << 7),
    );
    hasher.word(
      object.endedBy | (object.userHold ? 1 << 29 : 0) | (object.asksForRestart > object.restarts ? 1 << 30 : 0),
    );
    // On a lost node the stop's own clock stands still, and is set anew if the node comes back.
    hash.time(object.nodeLostAt === undefined ? object.changesAt : undefined);
    if (!object.isExecuting) continue;
    hash.due(object.completesAt);
    hasher.word(object.nodeLostAt === undefined ? 1 : object.nodeLostAt - hash.origin);
    hasher.word(object.stopDelay);
    if (scheduler.nodesEach > 1) hasher.word(object.lostIndex);
    hash.count(object.exitCode);
  }
  // Nodes count by their place among the unreachable ones, not by name.
  for (const { ref, node } of unreachable) {
    hash.text(ref);
    hasher.flag(scheduler.find(ref)?.nodes.includes(node) === true);
  }
  for (const { ref, node, completesAt, isDying } of zombies) {
    hash.text(ref);
    hash.time(completesAt);
    hasher.word(isDying ? -2 : unreachable.findIndex((placement) => placement.node === node));
  }
}
