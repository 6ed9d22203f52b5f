import type { Chain } from '../../../src/core/record/collections.js';
import type { Fact } from '../../../src/core/record/facts.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import { Hasher } from '../../engine/hasher.js';

const hashesOfLogs = new WeakMap<object, readonly [high: number, low: number]>();

/** With `fingerprint`, all that a user's `next` or invariant can read of a world. */
export function hashWhatMergingForgets(world: MachineWorld, hasher: Hasher): void {
  const { store, scheduler } = world;
  hasher.number(world.now);
  for (const half of hashOfLog(store.log)) hasher.word(half);
  hasher.word(store.ownership.epoch);
  hasher.number(store.ownership.expires);
  hasher.word(world.operations);
  hasher.word(scheduler.created);
  hasher.word(scheduler.executions);
  for (const { nodes, nodeLostAt = -1, changesAt = -1, completesAt = -1 } of scheduler.objects) {
    hasher.text(nodes.join());
    for (const time of [nodeLostAt, changesAt, completesAt]) hasher.number(time);
  }
  for (const { node } of [...scheduler.unreachable, ...scheduler.zombies]) hasher.text(node);
  for (const { machine, result } of world.actors) {
    // With the log, a revision stands for the whole of the record as it was read.
    hasher.word(machine.job?.revision ?? -1);
    hasher.word(result.kind === 'record' ? result.job.revision : -1);
    if (result.kind === 'found') for (const { nodes } of result.objects) hasher.text(nodes.join());
    if ('reason' in result) hasher.text(result.reason);
    if ('recommit' in machine && machine.recommit) hasher.text(JSON.stringify(machine.recommit));
    if ('author' in machine) hasher.text(machine.author.operation);
    if ('agenda' in machine)
      for (let link = machine.agenda; link; link = link.rest) hasher.text(JSON.stringify(link.first));
    if (machine.request.kind === 'commit') hasher.text(JSON.stringify(machine.request));
  }
  for (const { request, sender, fault } of world.strays) hasher.text(sender + JSON.stringify([request, fault]));
}

/** Logs share their tails, so each fact is hashed once. */
function hashOfLog(log: Chain<Fact>): readonly [number, number] {
  const fresh: NonNullable<Chain<Fact>>[] = [];
  let known = log;
  for (; known && !hashesOfLogs.has(known); known = known.rest) fresh.push(known);
  let hash = (known && hashesOfLogs.get(known)) ?? ([0, 0] as const);
  for (const link of fresh.reverse()) {
    const hasher = new Hasher();
    for (const half of hash) hasher.word(half);
    hasher.text(JSON.stringify(link.first));
    hash = [hasher.high, hasher.low];
    hashesOfLogs.set(link, hash);
  }
  return hash;
}
