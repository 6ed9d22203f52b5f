import type { JobId } from '../../../src/core/objects.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import type { Stack } from '../../drivers/stack/stack.js';
import { isWithinLimits } from '../../story/player.js';
import { disturb } from '../../world/disturbances.js';
import type { Dice } from './dice.js';
import { Fuzzer } from './fuzzer.js';
import type { Sieve } from './narrowing.js';
import type { StackMove } from './stack-moves.js';
import { drawFollowUpFault, stackMovesOf } from './stack-moves.js';
import type { Scene } from './stack-plots.js';
import { drawPlot } from './stack-plots.js';

/** Events after a disturbance, or a change in the scheduler, during which one of the stack's is more likely. */
const CHAIN_EVENTS = 6;

/** Gives each job a fuzzer, takes them by turns, and makes the stack's own moves in between. */
export class StackFuzzer {
  private readonly fuzzers = new Map<JobId, Fuzzer>();
  private readonly finished = new Set<JobId>();
  private readonly moves: readonly StackMove[];
  private readonly odds: number;
  private readonly plot: Scene[];
  private left: number;
  /** How many more Finds may have a later command fail. */
  private followUps: number;
  /** The first submit is as good a target as any. */
  private chain = CHAIN_EVENTS;

  constructor(
    private readonly first: MachineWorld,
    private readonly dice: Dice,
    private readonly stack: Stack,
    private readonly sieve: Sieve = { apply: disturb },
  ) {
    const share = dice.pick([0.1, 0.25, 0.6]);
    this.moves = stackMovesOf(stack).filter(
      (move) => sieve.kinds?.includes(move(dice, first.settings).kind) ?? dice.chance(share),
    );
    this.plot = dice.chance(0.3) ? drawPlot(dice, first.inFocus, stack) : [];
    this.followUps = stack.commands?.length && dice.chance(0.3) ? 12 : 0;
    // A run on a stack is dear, so some have enough trouble for coincidences.
    const isStormy = dice.chance(0.3);
    this.odds = isStormy ? 0.06 : dice.pick([0.005, 0.015, 0.04]);
    this.left = this.moves.length > 0 ? dice.pick(isStormy ? [12, 24] : [0, 1, 2, 4, 6, 10]) : 0;
  }

  /** Returns false once the run is over. */
  step(): boolean {
    const { dice, finished, fuzzers } = this;
    const world = this.first.inFocus;
    if (world.violations.length > 0) return false;
    const { id } = world.store.job.header;
    const jobs = world.stack?.jobs ?? [];
    if (finished.has(id) || (jobs.length > 1 && dice.chance(0.03))) {
      const job = dice.pick(jobs.filter((each) => !finished.has(each)));
      if (job !== undefined && job !== id) disturb(world, { kind: 'turn-to', job });
      return job !== undefined;
    }
    if (this.plot[0]?.[0](world)) {
      const [, step] = this.plot.shift() as Scene;
      if (step) this.sieve.apply(world, step, dice);
      return true;
    }
    if (this.followUps > 0 && world.lastOn === 'lands' && world.lastRequest?.kind === 'find' && dice.chance(0.4)) {
      this.followUps--;
      this.sieve.apply(world, drawFollowUpFault(dice, this.stack), dice);
      return true;
    }
    if (this.left > 0 && dice.chance(this.odds * (this.chain-- > 0 ? 5 : 1))) {
      const move = dice.pick(this.moves)(dice, world.settings, world.store.ownership.holder);
      if (this.sieve.apply(world, move, dice) === undefined) this.left--;
      return true;
    }
    const fuzzer = fuzzers.get(id) ?? new Fuzzer(world, dice, this.sieve);
    const { edits } = world.scheduler;
    fuzzers.set(id, fuzzer);
    // What is left of the stack's budget is spent on a job that goes on undisturbed.
    if (!fuzzer.step() && !(this.left > 0 && isWithinLimits(world) && world.step())) finished.add(id);
    if (world.scheduler.edits !== edits || world.lastOn === undefined) this.chain = CHAIN_EVENTS;
    return true;
  }
}
