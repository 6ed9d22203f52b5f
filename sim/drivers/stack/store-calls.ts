import { DamagedStoreError, messageOf, RefusedError } from '../../../src/core/errors.js';
import { ownerAt } from '../../../src/core/lease.js';
import type { StoredRecord } from '../../../src/core/ports.js';
import type { Json } from '../../../src/core/record/header.js';
import type { Result } from '../../../src/core/requests.js';
import type { Flight } from '../../world/actor.js';
import { answer, isInOutage, REFUSED } from '../../world/network.js';
import { resultOf } from './contract.js';
import { brief, isSameData } from './data.js';
import type { Method, Outcome, PortCall } from './port-call.js';
import type { StackWorld } from './stack-world.js';
import { deliver, perform } from './turns.js';

// Each call goes to the real store and to the world's model of one, and the two must agree.

/** What a fault calls those that no machine makes. */
const COMMANDS: Partial<Record<Method, string>> = { list: 'list', secretOf: 'secret' };

/** A store's call as its request lands. The caller's own store makes it, unless that process cannot run now. */
export function landOnStore(world: StackWorld, call: PortCall, noteLanded: (result: Result | undefined) => void): void {
  const { deployment } = world;
  const flight = call.flight as Flight;
  const { request, fault } = flight;
  const reply = (outcome: Outcome, result: Result) => {
    if (fault?.is === 'reply-lost') return;
    const lateness = fault?.is === 'reply-late' ? (fault.by ?? 0) : 0;
    deliver(call, outcome, world.settings.latency + lateness, result);
  };
  if (isInOutage(world, request)) {
    noteLanded(undefined);
    return;
  }
  if (fault?.is === 'refused' || request.kind === 'notify') {
    const outcome = fault?.is === 'refused' ? { error: new RefusedError(REFUSED.reason) } : { value: undefined };
    const result = resultOf(call.method, outcome);
    noteLanded(result);
    reply(outcome, result);
    return;
  }
  onRealStore(call, (outcome, hasLasted) => {
    const told = resultOf(call.method, outcome);
    const isFailure = told.kind === 'unknown' || told.kind === 'refused';
    const isMade = !isFailure || (hasLasted && told.kind === 'unknown');
    const { terminal } = world.ledger;
    const truth = isMade ? answer(world, flight) : told;
    const problem = isFailure ? undefined : disagreement(world, call, outcome, told, truth);
    if (problem) deployment.fail(world, 'store-true', `The store's ${call.method} ${problem}.`);
    // Trouble with the disk holds a step up as a fault does.
    if (isFailure) world.ledger.waitingStep = undefined;
    noteLanded(isMade ? truth : undefined);
    if (request.kind === 'commit' && (told.kind !== 'done' || world.ledger.terminal !== terminal)) auditSecret(world);
    if (request.kind === 'create' && truth.kind === 'done') deployment.addSuccessor(world, request.header);
    reply(outcome, truth.kind === 'record' && !isFailure ? truth : told);
  });
}

/** A call that no machine made, such as a service's `list` or a person's look. It takes no time on the network. */
export function askStore(call: PortCall): void {
  const { deployment } = call.member;
  const world = deployment.worlds.get(call.job) ?? deployment.focus;
  call.sentAt = deployment.now;
  const command = COMMANDS[call.method];
  const fault = command === undefined ? undefined : deployment.takeFault(command);
  if (deployment.now < world.storeOutageUntil || fault?.is === 'request-lost' || fault?.is === 'reply-lost') return;
  if (fault?.is === 'refused') {
    deliver(call, { error: new RefusedError(REFUSED.reason) }, 0);
    return;
  }
  const ask = () =>
    onRealStore(call, (outcome) => {
      const told = resultOf(call.method, outcome);
      const problem = 'value' in outcome ? untruthIn(world, call, outcome.value) : undefined;
      if (problem) deployment.fail(world, 'store-true', `The store's ${call.method} ${problem}.`);
      const isRead = call.method === 'read' && 'value' in outcome;
      const lateness = fault?.is === 'reply-late' ? (fault.by ?? 0) : 0;
      call.returned = 'value' in outcome ? outcome.value : undefined;
      deliver(call, outcome, lateness, isRead ? { kind: 'record', job: world.store.job } : told);
    });
  deployment.schedule(fault?.is === 'request-late' ? (fault.by ?? 0) : 0, ask);
}

/** The secret goes with the fact that ends the job, and with no other. Few runs would ask for it in time to tell. */
function auditSecret(world: StackWorld): void {
  const { deployment, id, store } = world;
  const truth = secretLeftIn(world);
  const outcome = deployment.instantly(async (ports) => {
    // Another write of this instant may have yet to be judged.
    const isAhead = (await ports.store.read(id, store.job.revision)).facts.length > 0;
    return isAhead || !ports.store.secretOf ? truth : ports.store.secretOf(id);
  });
  if ('error' in outcome || !isSameData(outcome.value, truth))
    deployment.fail(
      world,
      'store-true',
      `The store ${truth === undefined ? 'has kept' : 'has lost'} the job's secret.`,
    );
}

function secretLeftIn({ deployment, ledger, id }: StackWorld): Json | undefined {
  return ledger.terminal ? undefined : deployment.secretOf(id);
}

/** `hasLasted` says whether a write that failed was made all the same. */
function onRealStore(call: PortCall, then: (outcome: Outcome, hasLasted: boolean) => void): void {
  const { deployment, process } = call.member;
  const { disk, now } = deployment;
  const troubles = disk.troubles;
  const judge = (outcome: Outcome, hasLasted: boolean) => {
    const { kind } = resultOf(call.method, outcome);
    const isExcused = disk.troubles > troubles || disk.wasLockedThrough(now, deployment.now);
    if (
      'error' in outcome &&
      (outcome.error instanceof DamagedStoreError || ((kind === 'unknown' || kind === 'refused') && !isExcused))
    ) {
      const world = deployment.worlds.get(call.job) ?? deployment.focus;
      deployment.fail(
        world,
        'store-true',
        `The store's ${call.method} failed with nothing wrong: ${messageOf(outcome.error)}.`,
      );
    }
    then(outcome, hasLasted);
  };
  if (call.member.hasEnded || process.isDead || process.pausedUntil > now) {
    // After whatever was written before it in this instant.
    const outcome = deployment.instantly((ports) => call.perform(ports));
    deployment.schedule(0, () => judge(outcome, false));
    return;
  }
  perform(call, judge, () => disk.hasUnconfirmedCommit);
}

function disagreement(world: StackWorld, call: PortCall, outcome: Outcome, told: Result, truth: Result) {
  if (truth.kind === 'record' && 'value' in outcome) {
    const isOwn = truth.job === world.store.job;
    return untruthIn((!isOwn && world.deployment.worlds.get(call.job)) || world, call, outcome.value);
  }
  const inWords = (result: Result) => (result.kind === 'leased' ? `epoch ${result.lease.epoch}` : result.kind);
  return inWords(told) === inWords(truth)
    ? undefined
    : `gave ${inWords(told)}, and should have given ${inWords(truth)}`;
}

function untruthIn(world: StackWorld, call: PortCall, value: unknown): string | undefined {
  if (call.method === 'read') return untruthInRecord(world, value as StoredRecord, call.given[1] as number | undefined);
  const truth = trueValueOf(world, call);
  if (isSameData(value, truth)) return undefined;
  if (call.method === 'secretOf') return 'gave another secret than the one that is left';
  return `gave ${brief(value)}, and should have given ${brief(truth)}`;
}

function untruthInRecord({ store }: StackWorld, shown: StoredRecord, afterRevision = 0): string | undefined {
  const facts = store.factsBetween(afterRevision, store.job.revision);
  const lacking = facts.find((fact, index) => !isSameData(fact, shown.facts[index]));
  if (lacking) return `lacks the ${lacking.kind} fact that it had acknowledged`;
  if (shown.facts.length > facts.length) return `has a ${shown.facts[facts.length]?.kind} fact that it had turned down`;
  if (!isSameData(shown.labels, store.labels)) return 'gave other labels than it was given';
  return isSameData(shown.header, store.job.header) ? undefined : 'gave another header than it was given';
}

function trueValueOf(world: StackWorld, { method, given }: PortCall): unknown {
  const { deployment, store, now } = world;
  if (method === 'owner') return ownerAt(store.ownership, now);
  if (method === 'secretOf') return secretLeftIn(world);
  const without = (given[0] as { withoutLabel?: string } | undefined)?.withoutLabel;
  return [...deployment.worlds].flatMap(([id, each]) =>
    without !== undefined && without in each.store.labels ? [] : id,
  );
}
