import type { RuleSpec } from '../../../src/core/record/header.js';
import { SECOND } from '../../../src/core/time.js';
import type { TraceEvent } from '../../world/trace.js';
import { anchorsOf, isSameAnchor } from '../retell.js';
import type { Anchor, Scenario, ScenarioStep } from '../scenario.js';
import { passesTime } from '../scenario.js';
import { ROUND_DURATIONS } from './cost.js';

// Ways to tell a story more simply. The shrinker keeps those that still break the invariant.

export type Simplifier = (scenario: Scenario, trace: () => readonly TraceEvent[]) => Iterable<Scenario>;

function* withoutRuns(scenario: Scenario): Iterable<Scenario> {
  const { steps } = scenario;
  for (let length = steps.length; length > 0; length = length > 6 ? length >> 1 : length - 1) {
    for (let start = steps.length - length; start >= 0; start -= length > 6 ? length : 1) {
      yield { ...scenario, steps: steps.toSpliced(start, length) };
    }
  }
}

/** Some disturbances only undo each other, such as a hold and its release. */
function* withoutPairs(scenario: Scenario): Iterable<Scenario> {
  const { steps } = scenario;
  for (let first = 0; first < steps.length; first++) {
    for (let second = first + 2; second < steps.length; second++) {
      yield { ...scenario, steps: steps.toSpliced(second, 1).toSpliced(first, 1) };
    }
  }
}

function* withPlainerSettings(scenario: Scenario): Iterable<Scenario> {
  const { job = {}, world = {}, steps } = scenario;
  yield { ...scenario, world: { stack: world.stack } };
  yield { ...scenario, job: { rules: job.rules } };
  for (const plainer of withoutEachKey(world, ['stack'])) yield { ...scenario, world: plainer };
  for (const site of withoutEachKey(world.site ?? {})) yield { ...scenario, world: { ...world, site } };
  const others = Object.entries(world.others ?? {});
  for (const [index, [id, other]] of others.entries()) {
    const withOthers = (changed: typeof others) => ({
      ...scenario,
      world: { ...world, others: Object.fromEntries(changed) },
    });
    yield withOthers(others.toSpliced(index, 1));
    for (const plainer of withoutEachKey(other)) yield withOthers(others.with(index, [id, plainer]));
    // The other job takes the place of the first.
    const rest = steps.filter((step) => step.kind !== 'turn-to' || step.job !== id);
    yield { ...withOthers(others.toSpliced(index, 1)), job: other, steps: rest };
  }
  for (const plainer of withoutEachKey(job)) yield { ...scenario, job: plainer };
  if ((world.supervisors ?? 1) > 1) {
    const first = steps.map((step) => ('supervisor' in step ? { ...step, supervisor: undefined } : step));
    yield { ...scenario, world: { ...world, supervisors: undefined, skew: undefined }, steps: first };
  }
  const { rules = [] } = job;
  for (const [index, rule] of rules.entries()) {
    const withRules = (changed: readonly RuleSpec[]) => ({
      ...scenario,
      job: { ...job, rules: changed.length > 0 ? changed : undefined },
    });
    yield withRules(rules.toSpliced(index, 1));
    for (const plainer of withoutEachKey(rule, ['on', 'do'])) yield withRules(rules.with(index, plainer));
    if (typeof rule.on === 'string') continue;
    for (const on of rule.on) yield withRules(rules.with(index, { ...rule, on }));
    if (rule.on.length > 2)
      for (const cause of rule.on)
        yield withRules(rules.with(index, { ...rule, on: rule.on.filter((each) => each !== cause) }));
  }
}

function* withoutEachKey<Value extends object>(value: Value, kept: readonly string[] = []): Iterable<Value> {
  for (const [key, held] of Object.entries(value)) {
    if (held !== undefined && !kept.includes(key)) yield { ...value, [key]: undefined };
  }
}

function* withPlainerSteps(scenario: Scenario): Iterable<Scenario> {
  for (const [index, step] of scenario.steps.entries()) {
    for (const plainer of plainerThan(step)) yield { ...scenario, steps: scenario.steps.with(index, plainer) };
  }
}

function* plainerThan(step: ScenarioStep): Iterable<ScenarioStep> {
  const needsLength = !['hold', 'crash', 'shut-down', 'look'].includes(step.kind) && step.kind !== 'fault';
  yield* withoutEachKey(step, [
    'kind',
    'anchor',
    'expect',
    'call',
    'commit',
    ...['command', 'job', 'with', 'name'],
    'is',
    'by',
    'cause',
    'of',
    ...(needsLength ? ['for'] : []),
  ]);
  if (step.kind === 'until' && step.anchor?.nth) {
    const { anchor } = step;
    for (const nth of [undefined, (anchor.nth as number) - 1])
      yield { kind: 'until', anchor: { ...anchor, nth: nth === 1 ? undefined : nth } };
  }
  if (step.kind === 'fault' && step.times && step.times > 2) yield { ...step, times: step.times - 1 };
  if (step.kind === 'fault' && step.by !== undefined) {
    yield { ...step, is: 'request-lost', by: undefined };
    for (const by of roundings(step.by)) yield { ...step, by };
  }
  if ('for' in step && step.for !== undefined) for (const length of roundings(step.for)) yield { ...step, for: length };
}

function roundings(duration: number): number[] {
  return [
    ...ROUND_DURATIONS,
    Math.ceil(duration / SECOND) * SECOND,
    Math.max(SECOND, Math.floor(duration / SECOND) * SECOND),
  ];
}

/** Puts one step in place of each run of steps that pass time. */
function* reanchored(scenario: Scenario, trace: () => readonly TraceEvent[]): Iterable<Scenario> {
  const { steps } = scenario;
  const ways = waysToPassTime(trace());
  for (let start = 0; start < steps.length; start++) {
    let end = start;
    while (end < steps.length && passesTime(steps[end] as ScenarioStep)) end++;
    if (end === start) continue;
    for (const way of ways) yield { ...scenario, steps: steps.toSpliced(start, end - start, way) };
    start = end;
  }
}

/** A disturbance that only made time pass, or only made room for another, gives way to a plain step. */
function* merged(scenario: Scenario, trace: () => readonly TraceEvent[]): Iterable<Scenario> {
  const { steps } = scenario;
  const ways = waysToPassTime(trace());
  for (let length = 4; length >= 2; length--) {
    for (let start = 0; start + length <= steps.length; start++) {
      for (const way of ways) yield { ...scenario, steps: steps.toSpliced(start, length, way) };
    }
  }
}

function waysToPassTime(trace: readonly TraceEvent[]): ScenarioStep[] {
  const anchors: Anchor[] = [];
  for (const anchor of trace.flatMap(anchorsOf))
    if (!anchors.some((known) => isSameAnchor(known, anchor))) anchors.push(anchor);
  const rank = ({ on }: Anchor) => (on === 'commit' || on === 'call' ? 0 : 1);
  return [
    ...(['running', 'held', 'recovering'] as const).map(
      (state): ScenarioStep => ({ kind: 'until', expect: { state } }),
    ),
    ...anchors.sort((one, other) => rank(one) - rank(other)).map((anchor): ScenarioStep => ({ kind: 'until', anchor })),
    ...ROUND_DURATIONS.map((length): ScenarioStep => ({ kind: 'wait', for: length })),
  ];
}

/** A step that is moved next to another may do without the steps that led up to it. */
function* moved(scenario: Scenario): Iterable<Scenario> {
  const { steps } = scenario;
  for (const [from, step] of steps.entries()) {
    if (passesTime(step)) continue;
    let lead = 0;
    while (lead < from && passesTime(steps[from - lead - 1] as ScenarioStep)) lead++;
    if (lead === 0) continue;
    const rest = steps.toSpliced(from - lead, lead + 1);
    for (let to = 0; to <= rest.length; to++) yield { ...scenario, steps: rest.toSpliced(to, 0, step) };
  }
}

/** The cheapest and most fruitful first. */
export const SIMPLIFIERS: readonly Simplifier[] = [
  withoutRuns,
  withPlainerSettings,
  reanchored,
  moved,
  withoutPairs,
  withPlainerSteps,
  merged,
];
