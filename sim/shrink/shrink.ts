import { InvalidSpecError } from '../../src/errors.js';
import { isMapping } from '../../src/input/mapping.js';
import type { Scenario } from '../scenario/scenario.js';
import { type Run, simulate } from '../scenario/simulate.js';
import { sharedHarness } from '../setup.js';
import type { Harness } from '../world/harness.js';
import { REAL_CORE } from '../world/harness.js';
import { SIMPLIFIERS } from './candidates.js';
import { costOf } from './cost.js';

/** The work that one shrinking may take. It is counted in events, so that the result is the same on any machine. */
const MOST_EVENTS = 3_000_000;
/** Outweighs a step: a story that the real core passes stays a test once the mistake is mended. */
const FAILS_ON_REAL_CORE = 1500;

/** The simplest story found that breaks the same invariant, and no assumption that the given one kept. */
export function shrink(scenario: Scenario, harness: Harness): Scenario {
  const given: Scenario = {
    job: scenario.job,
    world: scenario.world,
    steps: scenario.steps.filter(({ kind }) => kind !== 'expect'),
  };
  const first = simulate(given, { harness });
  if (!first.violation) return scenario;
  const shrinker = new Shrinker(harness, first, given);
  shrinker.run();
  return tidied(shrinker.best);
}

class Shrinker {
  private cost = Number.POSITIVE_INFINITY;
  private eventsLeft = MOST_EVENTS;

  constructor(
    private readonly harness: Harness,
    private readonly original: Run,
    public best: Scenario,
  ) {}

  run(): void {
    this.consider(this.best);
    const trace = () => simulate(this.best, { harness: this.harness, trace: true }).trace;
    // After each gain, start again from the cheapest simplifier.
    for (let index = 0; this.eventsLeft > 0; ) {
      const simplifier = SIMPLIFIERS[index];
      if (!simplifier) return;
      let gained = false;
      while (this.takeFirstGain(simplifier(this.best, trace))) gained = true;
      index = gained && index > 0 ? 0 : index + 1;
    }
  }

  private takeFirstGain(candidates: Iterable<Scenario>): boolean {
    for (const candidate of candidates) {
      if (this.eventsLeft <= 0) return false;
      if (costOf(candidate) < this.cost && this.consider(candidate)) return true;
    }
    return false;
  }

  private consider(candidate: Scenario): boolean {
    const run = this.play(candidate, this.harness);
    const { violation, brokenAssumption } = this.original;
    if (!run || run.violation?.invariant !== violation?.invariant || run.failures.length !== 1) return false;
    if (run.brokenAssumption !== undefined && brokenAssumption === undefined) return false;
    // Steps after the violation were never played.
    const last = run.failures[0]?.step;
    const played = last === undefined ? candidate : { ...candidate, steps: candidate.steps.slice(0, last + 1) };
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
    return isReal || this.play(scenario, sharedHarness())?.ok === true;
  }

  private play(scenario: Scenario, harness: Harness): Run | undefined {
    try {
      const run = simulate(scenario, { harness });
      this.eventsLeft -= run.events + 50;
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
