import type { Operation } from '../../src/core/operate/operation.js';
import { formatDuration, type Instant } from '../../src/core/time.js';
import type { WorldDriver } from '../drivers/driver.js';
import type { MachineWorld } from '../drivers/machines/machine-world.js';
import type { Actor } from '../world/actor.js';
import { after, formatClock, NEVER } from '../world/clock.js';
import type { Disturbance, PersonsStep } from '../world/disturbance-types.js';
import { restartAll } from '../world/disturbances.js';
import type { Mark } from '../world/event-names.js';
import { leaseLapses } from '../world/idle.js';
import { summaryOf } from '../world/status.js';
import { describeAnchor, isAt, ROUTINE } from './anchor.js';
import { claimWatchOf } from './claim-watch.js';
import { describeMismatches, lookAt, type Mismatch, mismatchesOf, overdueAt, unexpectedAnswer } from './expect.js';
import type { Playing } from './playing.js';
import { awaiting } from './playing.js';
import { type Anchor, type Expectation, LONGEST_STORY, type ScenarioStep } from './scenario.js';

/** Why a step did not go as the story says. */
export interface Setback {
  readonly kind: 'expect' | 'until' | 'step' | 'limit' | 'fault' | 'unchecked';
  readonly message: string;
  readonly mismatches?: readonly Mismatch[];
}

/** No story takes more events than this: months of polls that all fail. */
export const MOST_EVENTS = 5_000_000;

export function isWithinLimits({ events, now }: MachineWorld): boolean {
  return events < MOST_EVENTS && now <= LONGEST_STORY;
}

/** Plays a scenario's steps on a world. */
export class StoryPlayer {
  /** The events of a person's step from its commit on, which the `until` steps after it count. */
  private sinceCommit: Mark[] = [];

  constructor(
    private readonly driver: WorldDriver,
    /** Says whether the story ends at the violations so far. */
    private readonly endsAtViolation: () => boolean = () => true,
  ) {}

  private get world(): MachineWorld {
    return this.driver.world;
  }

  get over(): boolean {
    return this.world.halted || (this.world.violations.length > 0 && this.endsAtViolation());
  }

  *play(step: ScenarioStep): Playing<Setback | undefined> {
    if (this.sinceCommit.length > 0 && !looksBack(step)) this.sinceCommit = [];
    return (yield* this.take(step)) ?? this.limitReached();
  }

  /** Plays steps up to the first that does not go as it says. */
  *playAll(steps: readonly ScenarioStep[]): Playing<(Setback & { readonly step: number }) | undefined> {
    for (const [index, step] of steps.entries()) {
      if (this.over) break;
      const setback = yield* this.play(step);
      if (setback) return { ...setback, step: index };
    }
    return undefined;
  }

  /** Lets the world run on until nothing but idle polling remains. */
  *finish(): Playing<Setback | undefined> {
    if (this.over) return undefined;
    restartAll(this.world);
    yield this.driver.run(NEVER, () => this.mayGoOn());
    const change = claimWatchOf(this.world)?.changeAfterRest(this.world);
    if (change !== undefined)
      for (const horizon of [change, NEVER]) yield this.driver.run(horizon, () => this.mayGoOn());
    const limit = this.limitReached();
    if (!limit && !this.over) this.world.judgeRest();
    return limit;
  }

  /**
   * Steps that must stand between those played so far and any that retell the run from here. Without them, an `until`
   * would also count the events of the person's step before it.
   */
  get freshStart(): ScenarioStep[] {
    return this.sinceCommit.length > 0 ? [{ kind: 'until', expect: { state: summaryOf(this.world).state } }] : [];
  }

  expect(expectation: Expectation): Setback | undefined {
    const mismatches = mismatchesOf(expectation, lookAt(this.world));
    return mismatches.length > 0 ? { kind: 'expect', message: describeMismatches(mismatches), mismatches } : undefined;
  }

  private *take(step: ScenarioStep): Playing<Setback | undefined> {
    switch (step.kind) {
      case 'wait': {
        const horizon = this.world.now + step.for;
        if (horizon > LONGEST_STORY) return TOO_LONG;
        yield this.driver.run(horizon, () => this.mayGoOn());
        return undefined;
      }
      case 'until':
        return yield* step.anchor ? this.untilEvent(step.anchor) : this.untilTrue(step.expect);
      case 'expect':
        return this.expect(step.expect);
      default:
        return yield* this.disturb(step);
    }
  }

  /** A method, since V8 would keep a closure in a field, and with it the whole world, past the young generation. */
  private mayGoOn(): boolean {
    return !this.over && isWithinLimits(this.world);
  }

  /** Returns true as soon as `isReached` after an event, and false if no such event comes by `horizon`. */
  private *runUntil(isReached: () => boolean, horizon: Instant = NEVER): Playing<boolean> {
    const { events } = this.world;
    let reached = false;
    yield this.driver.run(horizon, () => {
      reached = this.world.events > events && isReached();
      return !reached && this.mayGoOn();
    });
    return reached;
  }

  private limitReached(): Setback | undefined {
    if (this.world.events >= MOST_EVENTS)
      return { kind: 'limit', message: `the story takes more than ${MOST_EVENTS} events` };
    return this.world.now > LONGEST_STORY ? TOO_LONG : undefined;
  }

  private *untilEvent(anchor: Anchor): Playing<Setback | undefined> {
    const { world } = this;
    let left = anchor.nth ?? 1;
    while (left > 0 && this.sinceCommit.length > 0) if (isAt(anchor, this.sinceCommit.shift() as Mark)) left--;
    for (; left > 0; left--) {
      const isRoutine = ROUTINE.includes(anchor.name);
      let came = false;
      // A pass that is under way may use up the first reminder, and leave the world at rest before the next poll.
      for (let tries = isRoutine ? 2 : 1; tries > 0 && !came && !this.over; tries--) {
        world.expectEvent(isRoutine);
        came = yield* this.runUntil(() => isAt(anchor, world));
      }
      if (!came) return this.neverReached(`no further ${describeAnchor(anchor)} came`);
    }
    return undefined;
  }

  private *untilTrue(expectation: Expectation): Playing<Setback | undefined> {
    const { world } = this;
    const isTimed = expectation.overdue !== undefined || expectation.unattended !== undefined;
    for (;;) {
      const unmet = this.expect(expectation);
      if (!unmet) return undefined;
      const { receipt, store, scheduler } = world;
      const [{ job }, { edits }] = [store, scheduler];
      const mayHold = () => isTimed || store.job !== job || scheduler.edits !== edits || world.receipt !== receipt;
      const horizon = isTimed ? nextStatusChange(world) : NEVER;
      if ((yield* this.runUntil(mayHold, horizon)) || (world.now === horizon && !this.over)) continue;
      return this.neverReached(unmet.message, unmet.mismatches);
    }
  }

  private neverReached(detail: string, mismatches?: readonly Mismatch[]): Setback | undefined {
    if (this.over) return undefined;
    const message = `never reached: by ${formatClock(this.world.now)} nothing but idle polling remained, and ${detail}`;
    return this.limitReached() ?? { kind: 'until', message, mismatches };
  }

  private *disturb(step: Disturbance): Playing<Setback | undefined> {
    const { world } = this;
    const people = world.actors.length;
    const lacking = yield* awaiting(this.driver.disturb(step));
    if (lacking)
      return { kind: 'step', message: `${step.kind} is not possible at ${formatClock(world.now)}: ${lacking}` };
    if (world.actors.length === people || (step as PersonsStep).background) return undefined;
    return yield* this.attend(world.actors[people - world.settings.supervisors] as Actor, step as PersonsStep);
  }

  private *attend(person: Actor, step: PersonsStep): Playing<Setback | undefined> {
    const hasReturned = yield* this.runUntil(() => {
      const { lastOn, lastRequest, lastHappening, factWritten } = this.world;
      if (person.applied > 0 || step.kind === 'emergency-stop')
        this.sinceCommit.push({ lastOn, lastRequest, lastHappening, factWritten });
      return person.stage === 'gone';
    });
    if (!hasReturned) return undefined;
    const { request } = person.machine as Operation;
    const reason = request.kind === 'exit' && request.value.kind === 'refused' ? request.value.reason : undefined;
    const message = unexpectedAnswer(step, reason);
    return message === undefined ? undefined : { kind: 'step', message };
  }
}

/** A fault on the stop by name is for the next one, not the operation's own, and so is an `until` after that. */
function looksBack(step: ScenarioStep): boolean {
  if (step.kind === 'fault') return step.call !== 'stop-job';
  return step.kind === 'expect' || (step.kind === 'until' && step.anchor !== undefined);
}

const TOO_LONG: Setback = { kind: 'limit', message: `the story runs past ${formatDuration(LONGEST_STORY)}` };

/** A hold falls overdue, and a lease lapses, with no event to mark it. */
function nextStatusChange(world: MachineWorld): Instant {
  return after(world.now, overdueAt(world), after(world.now, leaseLapses(world), NEVER));
}
