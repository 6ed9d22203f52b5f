import { UsageError } from '../../src/text/program.js';
import { commandLine, flagsOf, mutantOf } from '../report/commands.js';
import type { ReportOptions } from '../report/terminal.js';
import type { StoryOptions } from '../search/campaign/stories.js';
import type { PlanSource } from '../search/forecast/forecast.js';
import type { ForecastRun } from '../search/forecast/play.js';
import { readPlans } from '../search/forecast/read.js';
import Sampler, { sampleOf } from '../search/forecast/samples.js';
import { runWords } from '../search/forecast/words.js';
import type { ForecastPlan } from '../story/forecast-plan.js';
import { withTrace } from '../story/simulate.js';

/** One run of a plan, with the events that lead up to its violation or its end. */
export function traceForecast(plan: ForecastPlan, seed: number, { setup, mutant }: StoryOptions): ForecastRun {
  const sampler = new Sampler({ seed, mutant: mutantOf(mutant) }, setup);
  return withTrace((how) => sampler.run(plan, seed, how)) as ForecastRun;
}

export function forecastReplayCommand(
  seed: number,
  { file, set = [] }: Pick<PlanSource, 'set'> & { readonly file?: string | null | undefined },
  { mutant, setupModule }: StoryOptions,
): string {
  const plan = [...flagsOf({ forecast: file ?? undefined }), ...set.flatMap((change) => flagsOf({ set: change }))];
  return commandLine(['replay', `${seed}`, ...plan, ...flagsOf({ mutant, setup: setupModule, html: 'timeline.html' })]);
}

/** For `replay`. `epilogue` is what the forecast made of the run. */
export function replayForecast(seed: number, file: string, set: readonly string[] | undefined, core: StoryOptions) {
  const [source, ...others] = readPlans([file], set);
  if (!source || others.length > 0) throw new UsageError('--set: a replay is of one plan, so give each key one value');
  const { name = file, about } = source.plan;
  const run = traceForecast(source.plan, seed, core);
  const scenario = { name, about, steps: [], mutant: mutantOf(core.mutant) };
  const details: ReportOptions = { seed, scenario, replayCommand: forecastReplayCommand(seed, source, core) };
  return { run, details, epilogue: runWords(sampleOf(run, seed)) };
}
