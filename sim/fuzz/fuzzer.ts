import { deadlineOf, type PortRequest } from '../../src/drive/requests.js';
import { type Instant, MINUTE, SECOND } from '../../src/time.js';
import type { Flight } from '../world/actor.js';
import { disturb } from '../world/disturbances.js';
import { nextDeadline } from '../world/idle.js';
import { NEVER } from '../world/true-object.js';
import { requestToBeSent } from '../world/window.js';
import type { World } from '../world/world.js';
import type { Dice } from './dice.js';
import { delicacyOf, drawFault, drawPause, type Family, MOVES, type Move, situationOf } from './moves.js';

const FAMILY_ODDS: readonly (readonly [Family, number])[] = [
  ['requeue', 0.5],
  ['hold', 0.35],
  ['node', 0.35],
  ['end', 0.55],
  ['cancel', 0.3],
  ['submit', 0.25],
  ['supervisor', 0.45],
  ['others', 0.25],
];

/** Events after a disturbance during which another is more likely, so that related ones come in chains. */
const HEAT = 40;
const weights = new Float64Array(MOVES.length);

/** Swarm testing: each run has its own families of disturbances, its own rates and its own budget. */
export class Fuzzer {
  private readonly moves: readonly Move[];
  private readonly faultOdds: number;
  private readonly eventOdds: number;
  private readonly changeOdds: number;
  private left: number;
  private hotUntil = 0;
  /** A time at which to disturb, whatever is going on then. */
  private alarm: Instant | undefined = undefined;

  constructor(
    private readonly world: World,
    private readonly dice: Dice,
    /** In its place, a caller can turn some disturbances down. */
    private readonly apply: typeof disturb = disturb,
  ) {
    const families = FAMILY_ODDS.filter(([, odds]) => dice.chance(odds)).map(([family]) => family);
    this.moves = MOVES.filter(({ family }) => families.includes(family));
    this.faultOdds = dice.pick([0, 0.002, 0.005, 0.01, 0.02]);
    this.eventOdds = dice.pick([0.002, 0.005, 0.015]);
    this.changeOdds = dice.pick([0.3, 0.6, 0.9]);
    this.left = dice.pick([2, 4, 5, 6, 8, 10, 14]);
  }

  /** Disturbs the world until the budget is spent, an invariant breaks, or there is nothing left to disturb. */
  run(): void {
    const { world, dice } = this;
    while (this.left > 0 && world.violations.length === 0) {
      let selected = world.select();
      const request = requestToBeSent(world);
      const heat = world.events < this.hotUntil ? 2.5 : 1;
      if (request) {
        if (this.aimsAt(request)) {
          this.spend(this.apply(world, drawFault(dice, world, request)));
          selected = world.select();
        }
      } else if (isLookingAtDoubt(world) && dice.chance(this.eventOdds * 15)) {
        this.spend(this.apply(world, drawPause(dice, world)));
        selected = world.select();
      } else if (dice.chance(this.eventOdds * heat)) {
        this.move();
        continue;
      }
      const { edits } = world.scheduler;
      const strays = world.strays.length;
      if (world.step(this.alarm, selected)) {
        if (world.strays.length > strays) this.raceWith(world.strays.at(-1) as Flight);
        const isNews = world.scheduler.edits !== edits || isFirstSightOfLoss(world);
        if (isNews && dice.chance(this.changeOdds * (world.lastHappening === 'execution-begins' ? 1 : 0.4)))
          this.setAlarm();
      } else if (this.alarm !== undefined) {
        this.alarm = undefined;
        this.move();
      } else if (world.ledger.settled && dice.chance(0.9)) {
        return;
      } else {
        // At rest, each try costs budget, so that the run ends even if no move is possible.
        this.move();
        this.left--;
      }
    }
  }

  private aimsAt(request: PortRequest): boolean {
    const delicacy = delicacyOf(request);
    // Calls of these kinds are made only in answer to an earlier disturbance, so a fault on one carries on a chain.
    const isAnswer = request.kind !== 'start' && deadlineOf(request) !== undefined;
    return this.dice.chance(delicacy * (isAnswer ? Math.max(this.faultOdds, 0.009) : this.faultOdds));
  }

  /** A request that nobody waits for any more is at its most dangerous if things change before it lands. */
  private raceWith({ landsAt }: Flight): void {
    const { world, dice } = this;
    if (dice.chance(0.8)) this.wakeBy(world.now + dice.span(100, Math.max(100, landsAt - world.now)));
  }

  /** For a new state of affairs. */
  private setAlarm(): void {
    const { world, dice } = this;
    const deadline = nextDeadline(world, world.now);
    if (deadline !== NEVER && dice.chance(0.25)) {
      // Just before something falls due.
      this.wakeBy(Math.max(world.now, deadline - dice.span(100, 2 * world.settings.poll)));
      return;
    }
    // Mostly before the cluster's next event, while the state of affairs lasts.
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
    if (move) this.spend(this.apply(world, move.draw(dice, world)));
  }

  private spend(impossible: string | undefined): void {
    if (impossible) return;
    const { world, dice } = this;
    this.left--;
    this.hotUntil = world.events + HEAT;
    if (dice.chance(this.changeOdds)) this.wakeBy(world.now + dice.span(SECOND, 2 * MINUTE));
  }
}

/** A Find is under way while an earlier call could still land, so what it shows may be stale by its reply. */
function isLookingAtDoubt({ lastOn, lastRequest, ledger, now }: World): boolean {
  return lastOn === 'call' && lastRequest?.kind === 'find' && ledger.calls.some(({ until }) => now < until);
}

/** The record has just seen a lost node, which starts the window before the fence. */
function isFirstSightOfLoss({ factWritten, scheduler }: World): boolean {
  return factWritten === 'observe' && scheduler.unreachable.length > 0;
}
