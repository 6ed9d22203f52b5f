import { ownerAt } from '../../src/core/lease.js';
import type { JobId } from '../../src/core/objects.js';
import type { Fact } from '../../src/core/record/facts.js';
import type { Duration, Instant } from '../../src/core/time.js';
import type { WorldDriver } from '../drivers/driver.js';
import { SimulatedDriver } from '../drivers/driver.js';
import type { WorldOptions } from '../drivers/machines/create.js';
import type { Harness } from '../drivers/machines/harness.js';
import type { MachineWorld } from '../drivers/machines/machine-world.js';
import { type Setup, sharedHarness } from '../drivers/setup/setup.js';
import { worldFor } from '../drivers/worlds.js';
import type { Violation } from '../judge/hooks.js';
import type { TraceEvent } from '../world/trace.js';
import { MOST_TRACED } from '../world/trace.js';
import { claimWatchOf, watchClaims } from './claim-watch.js';
import { claimsOf, type Timing, timingsOf, worstWords } from './claims.js';
import { type Look, lookAt } from './expect.js';
import { type Setback, StoryPlayer } from './player.js';
import type { Playing } from './playing.js';
import { playAtOnce } from './playing.js';
import { isSavedFailure, type Scenario } from './scenario.js';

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
  /** The job that the story spoke of then. `events` counts that job's. */
  readonly job?: JobId;
  /** Who held its lease then. A lease lapses with no event, so the trace does not tell. */
  readonly owner?: string | undefined;
}

function momentOf({ now, events, store }: MachineWorld): Pick<Failure, 'at' | 'events' | 'job' | 'owner'> {
  return { at: now, events, job: store.job.header.id, owner: ownerAt(store.ownership, now) };
}

/** Something that a story which passed did not get to. */
export interface Remark {
  readonly message: string;
  /** -1 if it is about a claim. */
  readonly step: number;
  /** The claim's name. */
  readonly claim?: string;
}

/** What came of one run, of a scenario or of a seed. */
export class Run {
  constructor(
    readonly world: MachineWorld,
    /** The first one, or the one that the scenario's `violates` names. */
    readonly violation: Violation | undefined,
    readonly failures: readonly Failure[],
    readonly remarks: readonly Remark[] = [],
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

  /** The number of the trace's first event: above 0 only in a run too long to keep whole. */
  get tracedFrom(): number {
    return this.world.tracedFrom;
  }

  /** How long each `within` took at worst. */
  get worstCases(): Timing[] {
    const watch = claimWatchOf(this.world);
    return timingsOf(watch?.claims ?? [], (name) => watch?.longest(name));
  }

  /** The built-in invariants that the setup kept from judging this run. */
  get waived(): readonly string[] {
    return this.world.harness.waivers.waived;
  }

  get replaced(): readonly string[] {
    return this.world.harness.waivers.replaced;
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
  const harness = options.harness ?? sharedHarness(options.setup, options.mutant ?? scenario.mutant);
  return playAtOnce(playScenario(scenario, new SimulatedDriver(worldFor(harness, scenario, options))));
}

export function* playScenario(scenario: Scenario, driver: WorldDriver): Playing<Run> {
  const { steps, violates, expect, about } = scenario;
  const claims = claimsOf(scenario);
  watchClaims(driver.world, claims);
  // A saved failure is about its violation alone.
  const mustHold = isSavedFailure({ about }) ? [] : claims.map(({ name }) => name).filter((name) => name !== violates);
  const isJudgedAtEnd = expect !== undefined || mustHold.length > 0;
  const intended = () => driver.world.violations.find(({ invariant }) => invariant === violates);
  // A story that must break an invariant goes on past others, and past that one while it has expectations left.
  const lastExpectation = isJudgedAtEnd ? steps.length : steps.findLastIndex(({ kind }) => kind === 'expect');
  let index = 0;
  const story = new StoryPlayer(
    driver,
    () => violates === undefined || (index > lastExpectation && intended() !== undefined),
  );
  const failures: Failure[] = [];
  const note = (setback: Setback | undefined) => {
    if (setback)
      failures.push({ ...setback, step: index < steps.length ? index : undefined, ...momentOf(driver.world) });
    // An unmet expectation spoils nothing that follows.
    return story.over || (setback !== undefined && setback.kind !== 'expect');
  };
  let stopped = false;
  for (const step of steps) {
    stopped = note(yield* story.play(step));
    if (stopped) break;
    index++;
  }
  if (!stopped && !note(yield* story.finish()) && expect) note(story.expect(expect));

  const { world } = driver;
  const broken = intended() && world.violations.find(({ invariant }) => mustHold.includes(invariant));
  const violation = broken ?? intended() ?? world.violations[0];
  if (violation && violation.invariant !== violates)
    failures.push(failureOf(violation, index < steps.length ? index : undefined));
  if (violates !== undefined && !intended()) {
    const why = world.harness.waivers.waived.includes(violates) ? 'the setup waives' : 'held';
    failures.push({
      kind: 'violates',
      message: `the story was to break ${violates}, which ${why}`,
      step: undefined,
      ...momentOf(world),
    });
  }
  if (failures.length > 0) return new Run(world, violation, failures);

  // All went as written, but perhaps only because part of the story came to nothing.
  const remarks: Remark[] = [];
  const fail = (kind: Failure['kind'], message: string, step: number | undefined) =>
    failures.push({ kind, message, step, ...momentOf(world) });
  if (world.halted && lastExpectation >= index + (index < steps.length ? 1 : 0)) {
    const message = `never checked: the run could not go on after it broke ${violates}`;
    fail('unchecked', message, isJudgedAtEnd ? undefined : lastExpectation);
  } else if (index + 1 < steps.length) {
    remarks.push({ message: `the story had broken ${violates}, so it ended before this step`, step: index + 1 });
  }
  const unreached = isSavedFailure({ about })
    ? 'the story no longer reaches this fault'
    : 'no request matched this optional fault';
  for (const { fault, left } of world.unfired) {
    if (left < (fault.times ?? 1)) continue;
    const step = steps.indexOf(fault);
    if (fault.optional) remarks.push({ message: unreached, step });
    else fail('fault', NEVER_FIRED, step);
  }
  const run = new Run(world, violation, failures, remarks);
  for (const timing of run.worstCases)
    if (timing.longest === null && mustHold.includes(timing.claim))
      remarks.push({ message: worstWords(timing), step: -1, claim: timing.claim });
  return run;
}

const NEVER_FIRED = 'never fired: no request matched this fault; if none has to, add optional: true';

/** Plays a run, and then again with the events that lead up to its first failure, or else to its end. */
export function withTrace(play: (options: WorldOptions) => Run, run: Run = play({})): Run {
  const [failure] = run.failures;
  const last = failure?.events ?? (run.violation ? run.violation.event + 1 : run.events);
  return play({ trace: true, traceFrom: Math.max(0, last - MOST_TRACED) });
}
