import type { Operation } from '../../src/operate/operation.js';
import { formatDuration, type Instant } from '../../src/time.js';
import type { Actor } from '../world/actor.js';
import { disturb, restartAll } from '../world/disturbances.js';
import { after, leaseLapses } from '../world/idle.js';
import { summaryOf } from '../world/look.js';
import { formatClock } from '../world/trace.js';
import { NEVER } from '../world/true-object.js';
import type { World } from '../world/world.js';
import { describeAnchor, isAt, type Mark } from './anchor.js';
import { describeMismatches, type Look, type Mismatch, mismatchesOf, unexpectedAnswer } from './expect.js';
import {
  type Anchor,
  type Disturbance,
  type Expectation,
  LONGEST_STORY,
  type PersonsStep,
  type ScenarioStep,
} from './scenario.js';

/** Why a step did not go as the story says. */
export interface Setback {
  readonly kind: 'expect' | 'until' | 'step' | 'limit';
  readonly message: string;
  readonly mismatches?: readonly Mismatch[];
}

/** No story takes more events than this: months of polls that all fail. Their trace still fits in memory. */
export const MOST_EVENTS = 5_000_000;

/** Plays a scenario's steps on a world. */
export class Story {
  /** The events of a person's step from its commit on, which the `until` steps after it count. */
  private sinceCommit: Mark[] = [];

  constructor(
    readonly world: World,
    /** Says when violations have ended the story. */
    private readonly isOver: () => boolean = () => world.violations.length > 0,
  ) {}

  get over(): boolean {
    return this.world.halted || (this.world.violations.length > 0 && this.isOver());
  }

  play(step: ScenarioStep): Setback | undefined {
    if (this.sinceCommit.length > 0 && !looksBack(step)) this.sinceCommit = [];
    return this.take(step) ?? this.limitReached();
  }

  /** Plays steps up to the first that does not go as it says. */
  playAll(steps: readonly ScenarioStep[]): (Setback & { readonly step: number }) | undefined {
    for (const [index, step] of steps.entries()) {
      if (this.over) break;
      const setback = this.play(step);
      if (setback) return { ...setback, step: index };
    }
    return undefined;
  }

  /** Lets the world run on until nothing but idle polling remains. */
  finish(): Setback | undefined {
    if (this.over) return undefined;
    restartAll(this.world);
    while (this.step(NEVER));
    const limit = this.limitReached();
    if (!limit && !this.over) this.world.judgeRest();
    return limit;
  }

  expect(expectation: Expectation): Setback | undefined {
    const mismatches = mismatchesOf(expectation, lookAt(this.world));
    return mismatches.length > 0 ? { kind: 'expect', message: describeMismatches(mismatches), mismatches } : undefined;
  }

  private take(step: ScenarioStep): Setback | undefined {
    switch (step.kind) {
      case 'wait': {
        const horizon = this.world.now + step.for;
        if (horizon > LONGEST_STORY) return TOO_LONG;
        while (this.step(horizon));
        return undefined;
      }
      case 'until':
        return step.anchor ? this.untilEvent(step.anchor) : this.untilTrue(step.expect);
      case 'expect':
        return this.expect(step.expect);
      default:
        return this.disturb(step);
    }
  }

  private step(horizon: Instant): boolean {
    const { world } = this;
    return !this.over && world.events < MOST_EVENTS && world.now <= LONGEST_STORY && world.step(horizon);
  }

  private limitReached(): Setback | undefined {
    if (this.world.events >= MOST_EVENTS)
      return { kind: 'limit', message: `the story takes more than ${MOST_EVENTS} events` };
    return this.world.now > LONGEST_STORY ? TOO_LONG : undefined;
  }

  private untilEvent(anchor: Anchor): Setback | undefined {
    const { world } = this;
    let left = anchor.nth ?? 1;
    while (left > 0 && this.sinceCommit.length > 0) if (isAt(anchor, this.sinceCommit.shift() as Mark)) left--;
    for (; left > 0; left--) {
      // The event may be one of an idle poll, which would otherwise be skipped.
      world.stir();
      do if (!this.step(NEVER)) return this.neverReached(`no further ${describeAnchor(anchor)} came`);
      while (!isAt(anchor, world));
    }
    return undefined;
  }

  private untilTrue(expectation: Expectation): Setback | undefined {
    const { world } = this;
    const isTimed = expectation.overdue !== undefined || expectation.unattended !== undefined;
    for (let judgedAt = -1; ; ) {
      if (isTimed || judgedAt !== world.changes || expectation.receipt) {
        judgedAt = world.changes;
        if (!this.expect(expectation)) return undefined;
      }
      const horizon = isTimed ? nextStatusChange(world) : NEVER;
      if (this.step(horizon) || (world.now === horizon && !this.over)) continue;
      const { message = '', mismatches } = this.expect(expectation) ?? {};
      return this.neverReached(message, mismatches);
    }
  }

  private neverReached(detail: string, mismatches?: readonly Mismatch[]): Setback | undefined {
    if (this.over) return undefined;
    const message = `never reached: by ${formatClock(this.world.now)} nothing but idle polling remained, and ${detail}`;
    return this.limitReached() ?? { kind: 'until', message, mismatches };
  }

  private disturb(step: Disturbance): Setback | undefined {
    const { world } = this;
    const people = world.actors.length;
    const lacking = disturb(world, step);
    if (lacking)
      return { kind: 'step', message: `${step.kind} is not possible at ${formatClock(world.now)}: ${lacking}` };
    if (world.actors.length === people || (step as PersonsStep).background) return undefined;
    return this.attend(world.actors[people - world.settings.supervisors] as Actor, step as PersonsStep);
  }

  private attend(person: Actor, step: PersonsStep): Setback | undefined {
    const { world } = this;
    while (person.stage !== 'gone') {
      const counts = person.applied > 0 || step.kind === 'emergency-stop';
      if (!this.step(NEVER)) return undefined;
      const { lastOn, lastRequest, lastHappening, factWritten } = world;
      if (counts || person.applied > 0) this.sinceCommit.push({ lastOn, lastRequest, lastHappening, factWritten });
    }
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
function nextStatusChange(world: World): Instant {
  const { recoveryHold, backendHold } = world.store.job;
  const hold = recoveryHold ?? backendHold;
  return after(world.now, hold && hold.until - world.settings.personSkew, after(world.now, leaseLapses(world), NEVER));
}

export function lookAt(world: World): Look {
  const { scheduler, store, receipt } = world;
  return {
    job: store.job,
    log: store.log,
    summary: summaryOf(world),
    objects: scheduler.created,
    executions: scheduler.executions,
    live: scheduler.objects.filter(({ isOursAndLive }) => isOursAndLive).length,
    zombies: scheduler.zombies.length,
    receipt,
  };
}
