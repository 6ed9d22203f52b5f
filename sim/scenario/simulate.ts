import type { Fact } from '../../src/record/facts.js';
import type { Duration, Instant } from '../../src/time.js';
import { type Setup, sharedHarness } from '../setup.js';
import { createWorld, type WorldOptions } from '../world/create.js';
import type { Harness } from '../world/harness.js';
import type { TraceEvent, Violation } from '../world/trace.js';
import type { World } from '../world/world.js';
import type { Look } from './expect.js';
import type { Scenario } from './scenario.js';
import { lookAt, type Setback, Story } from './story.js';

export interface SimulateOptions extends Omit<WorldOptions, 'digest'> {
  readonly setup?: Setup | undefined;
  /** In place of the scenario's own. */
  readonly mutant?: string | undefined;
  /** In place of `setup` and any mutant. */
  readonly harness?: Harness | undefined;
}

export interface Failure extends Omit<Setback, 'kind'> {
  /** `violates` means that the invariant which the story must break held. */
  readonly kind: Setback['kind'] | 'violation' | 'violates';
  /** The index of the step that was being played; undefined after the last one. */
  readonly step: number | undefined;
  readonly at: Instant;
  /** The events that had happened by then, where the run went on. */
  readonly events?: number;
}

/** What came of one run, of a scenario or of a seed. */
export class Run {
  constructor(
    readonly world: World,
    /** The first one, or the one that the scenario's `violates` names. */
    readonly violation: Violation | undefined,
    readonly failures: readonly Failure[],
  ) {}

  get ok(): boolean {
    return this.failures.length === 0;
  }

  /** A hash of all that happened. */
  get digest(): string {
    return this.world.digest?.hasher.digest() ?? '';
  }

  get events(): number {
    return this.world.events;
  }

  get simulatedMs(): Duration {
    return this.world.now as number;
  }

  /** How things stood at the end. */
  get final(): Look {
    return lookAt(this.world);
  }

  get facts(): readonly Fact[] {
    return this.world.store.facts;
  }

  /** Empty unless the run was asked to keep it. */
  get trace(): readonly TraceEvent[] {
    return this.world.trace ?? [];
  }

  /** The first assumption of the protocol that the run broke, if any. */
  get brokenAssumption(): string | undefined {
    return this.world.brokenAssumption;
  }
}

export function failureOf({ invariant, message, at }: Violation, step?: number): Failure {
  return { kind: 'violation', message: `${invariant}: ${message}`, step, at };
}

/** Plays a scenario against the core, checking every invariant after every event. */
export function simulate(scenario: Scenario, options: SimulateOptions = {}): Run {
  const { steps, violates, expect } = scenario;
  const harness = options.harness ?? sharedHarness(options.setup, options.mutant ?? scenario.mutant);
  const world = createWorld(harness, scenario, options);
  const intended = () => world.violations.find(({ invariant }) => invariant === violates);
  // A story that must break an invariant goes on past others, and past that one while it has expectations left.
  const lastExpectation = expect ? steps.length : steps.findLastIndex(({ kind }) => kind === 'expect');
  let index = 0;
  const story = new Story(world, () => violates === undefined || (index > lastExpectation && intended() !== undefined));
  const failures: Failure[] = [];
  const note = (setback: Setback | undefined) => {
    if (setback)
      failures.push({
        ...setback,
        step: index < steps.length ? index : undefined,
        at: world.now,
        events: world.events,
      });
    // An unmet expectation spoils nothing that follows.
    return story.over || (setback !== undefined && setback.kind !== 'expect');
  };
  let stopped = false;
  for (const step of steps) {
    stopped = note(story.play(step));
    if (stopped) break;
    index++;
  }
  if (!stopped && !note(story.finish()) && expect) note(story.expect(expect));

  const violation = intended() ?? world.violations[0];
  if (violation && violation.invariant !== violates)
    failures.push(failureOf(violation, index < steps.length ? index : undefined));
  if (violates !== undefined && violation?.invariant !== violates) {
    failures.push({
      kind: 'violates',
      message: `the story was to break ${violates}, which held`,
      step: undefined,
      at: world.now,
    });
  }
  return new Run(world, violation, failures);
}
