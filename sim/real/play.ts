import { UnsupportedError } from '../../src/errors.js';
import { Operator } from '../../src/operate/operator.js';
import type { Fact } from '../../src/record/facts.js';
import { MemoryStore } from '../../src/stores/memory.js';
import type { Look } from '../scenario/expect.js';
import type { Scenario, ScenarioStep } from '../scenario/scenario.js';
import type { Failure } from '../scenario/simulate.js';
import type { Setback } from '../scenario/story.js';
import { JOB_ID } from '../world/create.js';
import { DEFAULT_RUNS, WORLD_DEFAULTS } from '../world/settings.js';
import { NEVER } from '../world/true-object.js';
import { type Cluster, STORY_PARTITION } from './cluster.js';
import { Performance } from './performance.js';
import { Stage } from './stage.js';
import { Timeline } from './timeline.js';
import { Wire } from './wire.js';

export interface RealRun {
  readonly failures: readonly Failure[];
  readonly final: Look;
  readonly facts: readonly Fact[];
}

const STAGED_ENDS = ['completed', 'failed', 'killed', 'preempted'];
const UNSTAGED = ['submit', 'scheduler-requeue', 'admin-open', 'forget-submit', 'forget-commit', 'detach-process'];

/** Why the story cannot be played on a real cluster, if it cannot. */
export function whyNotStageable({ steps, violates, mutant }: Scenario): string | undefined {
  if (violates !== undefined || mutant !== undefined) return 'invariants and mutants need the simulator';
  const index = steps.findIndex((step) => !isStageable(step));
  const step = steps[index];
  return step && `step ${index + 1} (${step.kind === 'end' ? `end: ${step.cause}` : step.kind}) cannot be staged`;
}

function isStageable(step: ScenarioStep): boolean {
  return step.kind === 'end' ? STAGED_ENDS.includes(step.cause) : !UNSTAGED.includes(step.kind);
}

/**
 * Plays a scenario with the production supervisor and operator on real Slurm. The cluster must be fresh and have
 * `CLUSTER_SETTINGS`, and the directory must be empty. Throws `UnsupportedError` for a story that cannot be staged.
 */
export async function playOnSlurm(scenario: Scenario, cluster: Cluster, directory: string): Promise<RealRun> {
  const reason = whyNotStageable(scenario);
  if (reason) throw new UnsupportedError(`this story cannot run on Slurm: ${reason}`);
  const settings = { ...WORLD_DEFAULTS, ...scenario.world };
  const { runs = DEFAULT_RUNS, ...policy } = scenario.job ?? {};
  const timeline = new Timeline();
  const now = () => timeline.now;
  const store = new MemoryStore({ now });
  const stage = new Stage(cluster, directory, timeline, settings, runs);
  const performance = new Performance({ stage, store, settings, wire: new Wire(stage, settings.latency) });
  // Lateness comes from the wire alone, so the story's bound holds.
  const backend = Object.create(stage.backend, { callBound: { value: settings.callBound } });
  const work = stage.executions.work(STORY_PARTITION);
  await new Operator({ backend, store, now }).submit({ ...policy, id: JOB_ID, work });
  try {
    const failures = await perform(scenario, performance, timeline);
    return { failures, final: await performance.look(), facts: (await store.read(JOB_ID)).facts };
  } finally {
    performance.cast.crashAll();
    cluster.thaw();
    for (const execution of stage.executions.alive) stage.executions.end(execution, 1);
  }
}

async function perform({ steps, expect }: Scenario, performance: Performance, timeline: Timeline): Promise<Failure[]> {
  const failures: Failure[] = [];
  const note = (setback: Setback | undefined, step?: number) => {
    if (setback) failures.push({ ...setback, step, at: timeline.now });
  };
  await performance.cast.startAll();
  for (const [index, step] of steps.entries()) {
    note(await performance.play(step), index);
    if (failures.some(({ kind }) => kind !== 'expect')) return failures;
  }
  await performance.cast.startAll();
  await performance.runUntil(NEVER);
  if (expect) note(await performance.expect(expect));
  return failures;
}
