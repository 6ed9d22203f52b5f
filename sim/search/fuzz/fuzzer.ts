import { deadlineOf, type PortRequest } from '../../../src/core/requests.js';
import { type Instant, MINUTE, SECOND } from '../../../src/core/time.js';
import { REPLY_TIMEOUT } from '../../../src/runtime/timing.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import type { Flight } from '../../world/actor.js';
import { faultOn, requestToBeSent } from '../../world/aim-fault.js';
import { NEVER } from '../../world/clock.js';
import { nextDeadline } from '../../world/deadlines.js';
import type { Disturbance } from '../../world/disturbance-types.js';
import { disturb } from '../../world/disturbances.js';
import { BREACH_DRAWS } from './breaches.js';
import type { Dice } from './dice.js';
import { drawPause, drawSubmit, type Family, MOVES, type Move, situationOf } from './moves.js';
import type { Sieve } from './narrowing.js';
import { drawFault, drawPauseOfSender, faultPriorityOf } from './waylaying.js';

/** How likely a run is to have each family. */
const FAMILY_ODDS: Readonly<Record<Family, (world: MachineWorld) => number>> = {
  requeue: () => 0.45,
  hold: () => 0.35,
  node: ({ store }) => (store.job.header.checkpoint === 'shared' ? 0.7 : 0.3),
  end: () => 0.55,
  cancel: () => 0.3,
  submit: () => 0.25,
  successor: ({ store }) => (store.job.header.checkpoint === 'shared' ? 0.4 : 0.1),
  supervisor: ({ settings }) => (settings.supervisors > 1 ? 0.55 : 0.4),
  others: () => 0.3,
};
const FAMILIES = Object.keys(FAMILY_ODDS) as readonly Family[];

/** Events after a disturbance during which another is more likely, so that related ones come in chains. */
const CHAIN_EVENTS = 40;
const NO_SIEVE: Sieve = { apply: disturb };

const weights = new Float64Array(MOVES.length);

/** What a run draws its rates and its budget from. */
interface Temper {
  readonly familyBoost: number;
  readonly faultOdds: readonly number[];
  readonly eventOdds: readonly number[];
  readonly budgets: readonly number[];
}

const FROM_THE_START: Temper = {
  familyBoost: 1,
  faultOdds: [0, 0.002, 0.005, 0.01, 0.02],
  eventOdds: [0.002, 0.005, 0.015],
  budgets: [2, 4, 5, 6, 8, 10, 14],
};
/** A rare state soon passes, so a branch disturbs more densely. */
const IN_A_BRANCH: Temper = {
  familyBoost: 1.5,
  faultOdds: [0.005, 0.01, 0.03],
  eventOdds: [0.005, 0.01, 0.03],
  budgets: [3, 5, 8, 12],
};

/** Swarm testing: each run has its own families of disturbances, its own rates and its own budget. */
export class Fuzzer {
  private readonly moves: readonly Move[];
  private readonly faultOdds: number;
  /** The least for any request. A narrowed run may be after those that are usually worth little. */
  private readonly leastFaultOdds: number;
  private readonly eventOdds: number;
  private readonly changeOdds: number;
  /** Of leaving a job alone once it has settled. */
  private readonly quitOdds: number;
  private left: number;
  private chainsUntil = 0;
  private movesAtOnce = false;
  /** A time at which to disturb, whatever is going on then. */
  private alarm: Instant | undefined = undefined;
  /** The last deadline that an alarm was aimed at. */
  private deadline: Instant | undefined = undefined;

  constructor(
    private readonly world: MachineWorld,
    private readonly dice: Dice,
    private readonly sieve: Sieve = NO_SIEVE,
    temper = FROM_THE_START,
  ) {
    const families = FAMILIES.filter((family) => dice.chance(FAMILY_ODDS[family](world) * temper.familyBoost));
    const { kinds } = sieve;
    // A move always draws the same kind of step.
    this.moves = MOVES.filter(({ family, draw }) =>
      kinds ? kinds.includes(draw(dice, world).kind) : families.includes(family),
    );
    this.faultOdds = dice.pick(temper.faultOdds);
    this.leastFaultOdds = kinds ? dice.pick([0, 0.03, 0.2]) : 0;
    this.eventOdds = dice.pick(temper.eventOdds);
    this.changeOdds = dice.pick([0.3, 0.6, 0.9]);
    this.quitOdds = families.includes('successor') ? 0.45 : 0.9;
    this.left = dice.pick(temper.budgets);
  }

  /** For a world in the middle of another run, whose present state is the one to disturb. */
  static branching(world: MachineWorld, dice: Dice, sieve?: Sieve): Fuzzer {
    const fuzzer = new Fuzzer(world, dice, sieve, IN_A_BRANCH);
    fuzzer.chainsUntil = world.events + CHAIN_EVENTS;
    if (dice.chance(0.3)) fuzzer.movesAtOnce = true;
    else fuzzer.setAlarm();
    return fuzzer;
  }

  /** Disturbs the world until the budget is spent, an invariant breaks, or there is nothing left to disturb. */
  run(): void {
    while (this.step());
  }

  /** A disturbance, an event, or both. Returns false, having done nothing more, once the run is over. */
  step(): boolean {
    const { world, dice } = this;
    if (world.violations.length > 0) return false;
    if (!world.store.hasRecord && this.submits()) return true;
    if (this.left <= 0) return false;
    let selected = world.select();
    const request = requestToBeSent(world);
    const chainBoost = world.events < this.chainsUntil ? 2.5 : 1;
    if (request) {
      const { breaking } = world.settings;
      const breach = breaking && BREACH_DRAWS[breaking](dice, world, request);
      if (breach) {
        this.spend(breach, true);
        selected = world.select();
      } else if (this.straddles(request)) {
        this.spend(faultOn(request, 'reply-late', (this.deadline as Instant) - world.now + dice.between(0, 400)));
        selected = world.select();
      } else if (this.aimsAt(request)) {
        this.waylay(request);
        selected = world.select();
      }
    } else if (isLookingAtDoubt(world) && dice.chance(this.eventOdds * 15)) {
      this.spend(drawPause(dice, world));
      selected = world.select();
    } else if (this.movesAtOnce || dice.chance(this.eventOdds * chainBoost)) {
      this.movesAtOnce = false;
      this.move();
      return true;
    }
    const { edits } = world.scheduler;
    const strays = world.strays.length;
    if (world.step(this.alarm, selected)) {
      if (world.strays.length > strays) this.raceWith(world.strays.at(-1) as Flight);
      const hasChanged = world.scheduler.edits !== edits || isFirstSightOfLoss(world);
      if (hasChanged && dice.chance(this.changeOdds * (world.lastHappening === 'execution-begins' ? 1 : 0.4)))
        this.setAlarm();
    } else if (this.alarm !== undefined) {
      this.alarm = undefined;
      this.move();
    } else if (world.ledger.settled && dice.chance(this.quitOdds)) {
      this.left = 0;
    } else {
      // At rest, each try costs budget, so that the run ends even if no move is possible.
      this.move();
      this.left--;
    }
    return true;
  }

  /** A job with no record is submitted sooner or later, whatever the budget, and perhaps by several people at once. */
  private submits(): boolean {
    const { world, dice } = this;
    const isUnderWay = world.actors.some(
      ({ machine }) => 'order' in machine && machine.order.kind === 'submit' && machine.order.header.supersedes === '',
    );
    if (isUnderWay ? this.left <= 0 || !dice.chance(0.05) : this.left > 1 && !dice.chance(0.2)) return false;
    if (isUnderWay) this.left--;
    return this.sieve.apply(world, drawSubmit(dice, world), dice) === undefined;
  }

  /** A fault, a pause of the sender, or both. */
  private waylay(request: PortRequest): void {
    const { world, dice } = this;
    const mayPause =
      !world.nextActor?.isPerson && dice.chance(this.sieve.kinds || world.settings.supervisors > 1 ? 0.35 : 0.1);
    const pause = mayPause ? drawPauseOfSender(dice, world) : undefined;
    if (!pause || dice.chance(0.4)) this.spend(drawFault(dice, world, request));
    if (pause) this.spend(pause);
  }

  /** The answer to a look that is sent just before something falls due may come just after. */
  private straddles({ kind }: PortRequest): boolean {
    const left = (this.deadline ?? 0) - this.world.now;
    if (left <= 0 || left > REPLY_TIMEOUT - SECOND) return false;
    return this.dice.chance(kind === 'stop-job' ? 0.7 : kind === 'find' ? 0.3 : 0);
  }

  private aimsAt(request: PortRequest): boolean {
    const priority = faultPriorityOf(request);
    // Calls of these kinds are made only in answer to an earlier disturbance, so a fault on one carries on a chain.
    const isAnswer = request.kind !== 'start' && deadlineOf(request) !== undefined;
    const odds = priority * (isAnswer ? Math.max(this.faultOdds, 0.009) : this.faultOdds);
    return this.dice.chance(Math.max(odds, this.leastFaultOdds));
  }

  /** Aims a disturbance at the time before a request that nobody waits for lands. */
  private raceWith({ landsAt }: Flight): void {
    const { world, dice } = this;
    if (dice.chance(0.8)) this.wakeBy(world.now + dice.span(100, Math.max(100, landsAt - world.now)));
  }

  /** Picks a time at which to disturb the state that the world has just come to. */
  private setAlarm(): void {
    const { world, dice } = this;
    const deadline = nextDeadline(world, world.now);
    if (deadline !== NEVER && dice.chance(0.25)) {
      // Just before something falls due.
      this.deadline = deadline;
      this.wakeBy(Math.max(world.now, deadline - dice.span(100, 2 * world.settings.poll)));
      return;
    }
    // Mostly before the cluster's next event, while this state lasts.
    const room = Math.min(world.scheduler.due - world.now, 20 * MINUTE);
    this.wakeBy(world.now + dice.span(100, dice.chance(0.8) ? Math.max(room, 100) : 20 * MINUTE));
  }

  private wakeBy(at: Instant): void {
    if (this.alarm === undefined || at < this.alarm) this.alarm = at;
  }

  private move(): void {
    const { world, dice, moves } = this;
    if (world.violations.length > 0) return;
    const situation = situationOf(world);
    let total = 0;
    for (let index = 0; index < moves.length; index++) {
      total += (moves[index] as Move).weight(situation);
      weights[index] = total;
    }
    // With only poor moves on offer, mostly keep the budget for a better moment.
    const roll = dice.fraction() * Math.max(total, 2);
    const move = moves.find((_, index) => roll < (weights[index] as number));
    if (move) this.spend(move.draw(dice, world));
  }

  private spend(step: Disturbance, isBreach = false): void {
    const { world, dice } = this;
    if (this.sieve.apply(world, step, dice, isBreach)) return;
    this.left--;
    this.chainsUntil = world.events + CHAIN_EVENTS;
    if (dice.chance(this.changeOdds)) this.wakeBy(world.now + dice.span(SECOND, 2 * MINUTE));
  }
}

/** A Find is under way while an earlier call could still land, so what it shows may be stale by its reply. */
function isLookingAtDoubt({ lastOn, lastRequest, ledger, now }: MachineWorld): boolean {
  return lastOn === 'call' && lastRequest?.kind === 'find' && ledger.calls.some(({ until }) => now < until);
}

/** The record has just seen a lost node, which starts the window before the fence. */
function isFirstSightOfLoss({ factWritten, scheduler }: MachineWorld): boolean {
  return factWritten === 'observe' && scheduler.unreachable.length > 0;
}
