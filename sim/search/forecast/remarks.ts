import { POLICY_DEFAULTS } from '../../../src/core/record/settings.js';
import { formatDuration } from '../../../src/core/time.js';
import { FORECAST_DEFAULTS, type ForecastPlan, hasRates } from '../../story/forecast-plan.js';
import { WORLD_DEFAULTS } from '../../world/settings.js';
import type { Figures } from './figures.js';

const LASTING = Object.keys(FORECAST_DEFAULTS.lasts) as (keyof typeof FORECAST_DEFAULTS.lasts)[];

/** The defaults on which the result rests, as they would be written. */
export function assumptionsOf(plan: ForecastPlan, { escalations }: Figures): string[] {
  const { job, world = {}, every = {}, lasts = {}, person = {} } = plan;
  const wasHeld = 'recovery-hold' in escalations || 'lost' in escalations;
  const usual = FORECAST_DEFAULTS;
  const words: (readonly [string, unknown, number | string, boolean])[] = [
    ['job.saveTakes', job.saveTakes, 0, saves(plan)],
    ['job.restartTakes', job.restartTakes, 0, wasHeld || (job.rules ?? []).length > 0],
    ['job.checkpoint', job.checkpoint, POLICY_DEFAULTS.checkpoint, every['node-loss'] !== undefined],
    ['world.queueWait', world.queueWait, WORLD_DEFAULTS.queueWait, true],
    ...LASTING.map((kind) => [`lasts.${kind}`, lasts[kind], usual.lasts[kind], every[kind] !== undefined] as const),
    ['person.answersIn', person.answersIn, usual.person.answersIn, wasHeld && person.does !== 'nothing'],
    ['person.does', person.does, usual.person.does, wasHeld],
  ];
  return words
    .filter(([, given, , matters]) => matters && given === undefined)
    .map(([key, , value]) => `${key}=${typeof value === 'number' ? formatDuration(value) : value}`);
}

/** What the plan says in vain, or what keeps it from ever succeeding. */
export function notesOn(plan: ForecastPlan): string[] {
  const { job, every = {}, lasts = {} } = plan;
  const { runs, savesEvery = runs, saveTakes = 0, restartTakes = 0, timeLimit, rules = [], exitCode = 1 } = job;
  const toFirstSave = job.savesOn?.includes('timeout') ? saveTakes + 1 : Math.min(runs, savesEvery + saveTakes);
  const isHopeless = timeLimit !== undefined && timeLimit < Math.min(runs, restartTakes + toFirstSave);
  const missesCodes = rules.findIndex(({ on, exitCodes }) => {
    const codes = [on].flat().map((cause) => (cause === 'failed' ? exitCode : cause === 'completed' ? 0 : -1));
    return exitCodes !== undefined && !codes.some((code) => exitCodes.includes(code));
  });
  return [
    !hasRates(plan) && 'no rate is given, so all runs are alike; add `every` to the file, or --set every.preempted=3d',
    isHopeless && 'the time limit ends an execution before it can save or complete; see job.savesEvery and job.savesOn',
    missesCodes >= 0 && `rule ${missesCodes + 1} never applies: a failure has exit code ${exitCode}; see job.exitCode`,
    saveTakes > 0 && !saves(plan) && 'job.saveTakes has no effect, since the job never saves; see job.savesEvery',
    ...LASTING.map(
      (kind) =>
        lasts[kind] !== undefined && every[kind] === undefined && `lasts.${kind} has no effect without every.${kind}`,
    ),
  ].filter((note) => note !== false);
}

function saves({ job: { savesEvery, savesOn = [] } }: ForecastPlan): boolean {
  return savesEvery !== undefined || savesOn.length > 0;
}
