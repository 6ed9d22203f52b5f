import type { Duration, Instant } from '../../../src/core/time.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import type { Actor } from '../../world/actor.js';
import { FOR_WORKERS } from '../../world/changes.js';
import { isStandingBy, nextChange } from '../../world/idle.js';

/**
 * While a node is dead, a supervisor asks each minute whether the job's process has ceased, and records the same no.
 * Whole rounds of that are skipped, as idle polls are. The rounds keep their phase, so all else happens when it would have.
 */
export class VainAsking {
  /** When the passes began that asked last and last but one, if nothing has happened since. */
  private last: Instant | undefined = undefined;
  private lastButOne: Instant | undefined = undefined;
  /** The length of a round, once two in a row have had it. It depends on the world's settings alone. */
  private round: Duration | undefined = undefined;
  private asker: Actor | undefined = undefined;

  /** Call after each event. Nothing will come from outside before `horizon`. */
  look(world: MachineWorld, horizon: Instant): void {
    if (!world.asksInVain) {
      this.last = this.lastButOne = this.asker = undefined;
    } else if (world.factWritten === 'cessation' && world.nextActor) {
      this.noteAsking(world.nextActor);
    } else if (this.asker?.stage === 'sleeping') {
      this.skip(world, this.asker, horizon);
      this.asker = undefined;
    }
  }

  private noteAsking(asker: Actor): void {
    const { last, lastButOne } = this;
    const { passStart } = asker;
    if (last !== undefined && lastButOne !== undefined && passStart - last === last - lastButOne)
      this.round ??= passStart - last;
    this.lastButOne = last;
    this.last = passStart;
    this.asker = asker;
  }

  private skip(world: MachineWorld, asker: Actor, horizon: Instant): void {
    const { round, last } = this;
    const isAlone = world.actors.every((actor) => actor === asker || actor.stage === 'down' || isStandingBy(actor));
    if (round === undefined || last === undefined || !isAlone || !world.skipsIdlePolls) return;
    const until = Math.min(horizon, nextChange(world));
    const rounds = Math.floor((until - 1 - last) / round);
    if (rounds < 2) return;
    const { store } = world;
    const wakesAt = last + rounds * round;
    const { holder, epoch, expires } = store.ownership;
    if (holder === asker.name) {
      store.ownership = { holder, epoch, expires: expires + wakesAt - (asker.due as Instant) };
      world.ledger.leaseUntil = store.ownership.expires;
    }
    asker.due = wakesAt;
    // Its next pass asks, and so is not to be skipped as an idle one.
    asker.changesSinceLastPassStart |= FOR_WORKERS;
    world.skipped = true;
  }
}
