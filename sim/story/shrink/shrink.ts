import { InvalidSpecError } from '../../../src/core/errors.js';
import { isMapping } from '../../../src/core/mapping.js';
import type { Harness } from '../../drivers/machines/harness.js';
import { REAL_CORE } from '../../drivers/machines/harness.js';
import { sharedHarness } from '../../drivers/setup/setup.js';
import type { Disturbance } from '../../world/disturbance-types.js';
import { claimsIn } from '../claims.js';
import { isDisturbance, type Scenario, type ScenarioStep } from '../scenario.js';
import { type Run, simulate } from '../simulate.js';
import { SIMPLIFIERS } from './candidates.js';
import { costOf } from './cost.js';

/** The work that one shrinking may take. It is counted in events, so that the result is the same on any machine. */
const MOST_EVENTS = 3_000_000;
/** Nearly every step adds to a worst case, so there is little to gain. */
const MOST_EVENTS_FOR_A_GOAL = 500_000;
/** An event on a stack takes about this many times as long. */
const STACK_EVENT_COST = 20;
/** It costs more than a step, since a story that the real core passes is still a test once the mistake is mended. */
const FAILS_ON_REAL_CORE = 1500;

/** What a search that found a failure allows its story to become. */
export interface ShrinkBounds {
  /** The story that the search went on from. Its job, world and steps stay as they are. */
  readonly from?: Scenario | undefined;
  /** The job and the world stay, and each disturbance stays as it is or goes. */
  readonly keepsDisturbances?: boolean | undefined;
  /** Says which steps a disturbance may turn into. */
  readonly allows?: ((step: Disturbance) => boolean) | undefined;
  /** What a run must still show, in place of the violation. */
  readonly goal?: ((run: Run) => boolean) | undefined;
}

/** The simplest story found that breaks the same invariant or claim, and no assumption that the given one kept. */
export function shrink(scenario: Scenario, harness: Harness, bounds: ShrinkBounds = {}): Scenario {
  const { job, world, steps } = scenario;
  const own = steps.slice(0, bounds.from?.steps.length ?? 0);
  const given: Scenario = {
    job,
    world,
    steps: steps.slice(own.length).filter(({ kind }) => kind !== 'expect'),
    ...claimsIn(scenario),
  };
  const first = simulate({ ...given, steps: [...own, ...given.steps] }, { harness });
  if (!first.violation && !bounds.goal) return scenario;
  const { goal = (run) => run.violation?.invariant === first.violation?.invariant && run.failures.length === 1 } =
    bounds;
  const shrinker = new Shrinker(
    harness,
    first,
    given,
    own,
    (candidate) => isWithin(bounds, given, candidate),
    goal,
    bounds.goal ? MOST_EVENTS_FOR_A_GOAL : MOST_EVENTS,
  );
  shrinker.run();
  return tidied(shrinker.whole(shrinker.best));
}

function isWithin(
  { from, keepsDisturbances, allows }: ShrinkBounds,
  given: Scenario,
  { job, world, steps }: Scenario,
): boolean {
  // Without it, a mended core would fail the story on a promise that the search never held it to.
  if (world?.breaking !== given.world?.breaking) return false;
  if (allows && steps.some((step) => isDisturbance(step) && !given.steps.includes(step) && !allows(step))) return false;
  if (!from && !keepsDisturbances) return true;
  if (job !== given.job || world !== given.world) return false;
  // Simplifiers keep the steps that they do not change. A new wait could put a disturbance where no search does.
  return !keepsDisturbances || steps.every((step) => step.kind === 'until' || given.steps.includes(step));
}

class Shrinker {
  private cost = Number.POSITIVE_INFINITY;

  constructor(
    private readonly harness: Harness,
    private readonly original: Run,
    /** Without the story's `own` steps, which go before it. */
    public best: Scenario,
    private readonly own: readonly ScenarioStep[],
    private readonly isAllowed: (candidate: Scenario) => boolean,
    private readonly goal: (run: Run) => boolean,
    private eventsLeft: number,
  ) {}

  whole(candidate: Scenario): Scenario {
    return { ...candidate, steps: [...this.own, ...candidate.steps] };
  }

  run(): void {
    this.consider(this.best);
    const trace = () => simulate(this.whole(this.best), { harness: this.harness, trace: true }).trace;
    // After each gain, start again from the cheapest simplifier.
    for (let index = 0; this.eventsLeft > 0; ) {
      const simplifier = SIMPLIFIERS[index];
      if (!simplifier) return;
      let gained = false;
      // Candidates that were just turned down mostly would be again, so a long story is swept once, not from its start.
      for (let at = this.takeFirstGain(simplifier(this.best, trace), 0); at !== undefined; ) {
        gained = true;
        at = this.takeFirstGain(simplifier(this.best, trace), at);
      }
      index = gained ? 0 : index + 1;
    }
  }

  /** Returns the place of the first candidate from `from` on that is a gain. */
  private takeFirstGain(candidates: Iterable<Scenario>, from: number): number | undefined {
    let place = -1;
    for (const candidate of candidates) {
      if (this.eventsLeft <= 0) break;
      if (++place < from) continue;
      if (costOf(candidate) < this.cost && this.isAllowed(candidate) && this.consider(candidate)) return place;
    }
    return undefined;
  }

  private consider(candidate: Scenario): boolean {
    const run = this.play(candidate, this.harness);
    const { brokenAssumption } = this.original;
    if (!run || !this.goal(run)) return false;
    if (run.brokenAssumption !== undefined && brokenAssumption === undefined) return false;
    // Steps after the violation were never played.
    const last = run.failures[0]?.step;
    const played =
      last === undefined
        ? candidate
        : { ...candidate, steps: candidate.steps.slice(0, Math.max(0, last + 1 - this.own.length)) };
    const cost = costOf(played) + (this.passesOnRealCore(played) ? 0 : FAILS_ON_REAL_CORE);
    if (cost >= this.cost) return false;
    this.best = played;
    this.cost = cost;
    return true;
  }

  private passesOnRealCore(scenario: Scenario): boolean {
    const { core } = this.harness;
    const isReal =
      core.next === REAL_CORE.next &&
      core.resumePass === REAL_CORE.resumePass &&
      core.resumeOperation === REAL_CORE.resumeOperation;
    return isReal || this.play(scenario, sharedHarness())?.failures.every(({ kind }) => kind === 'fault') === true;
  }

  private play(scenario: Scenario, harness: Harness): Run | undefined {
    try {
      const run = simulate(this.whole(scenario), { harness });
      this.eventsLeft -= run.world.stack ? (run.world.stack.events + 50) * STACK_EVENT_COST : run.events + 50;
      return run;
    } catch (error) {
      // Dropping one setting can leave the others at odds.
      if (error instanceof InvalidSpecError) return undefined;
      throw error;
    }
  }
}

/** Without the keys that shrinking emptied, or the clocks of supervisors that it dropped. */
function tidied({ world, ...rest }: Scenario): Scenario {
  const scenario = { ...rest, world: { ...world, skew: world?.skew?.slice(0, world.supervisors ?? 1) } };
  const isEmpty = (value: unknown) => isMapping(value) && Object.keys(value).length === 0;
  return JSON.parse(JSON.stringify(scenario), (_, value) => (isEmpty(value) ? undefined : value));
}
