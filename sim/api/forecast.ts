import { fileURLToPath } from 'node:url';
import type { Comparison, Forecast, ForecastOptions, PlanSource } from '../search/forecast/forecast.js';
import type { ForecastPlan } from '../story/forecast-plan.js';
import { heldTo, ScenarioError } from './checked.js';
import { checkNames, checkSetup } from './options.js';

/** A plan, or the path of a forecast file or of a job file. */
export type Forecastable = ForecastPlan | string | URL;

const KEYS: readonly (keyof ForecastOptions)[] = ['seed', 'runs', 'workers', 'mutant', 'setup', 'signal', 'onProgress'];

/** What `dispatch-sim forecast` does. A list of plans is compared on the same seeds. */
export function forecast(plan: Forecastable, options?: ForecastOptions): Promise<Forecast>;
export function forecast(plans: readonly Forecastable[], options?: ForecastOptions): Promise<Comparison>;
export async function forecast(given: Forecastable | readonly Forecastable[], options: ForecastOptions = {}) {
  checkNames(options, KEYS);
  const { setup } = options;
  if (setup !== undefined && typeof setup !== 'string' && !(setup instanceof URL)) checkSetup(setup);
  const [{ compare }, { readPlans, problemWith }, { plainPlan }] = await Promise.all([
    import('../search/forecast/forecast.js'),
    import('../search/forecast/read.js'),
    import('../search/forecast/schema.js'),
  ]);
  const sources = [given].flat().flatMap((each): PlanSource[] => {
    if (typeof each === 'string' || each instanceof URL)
      return readPlans([each instanceof URL ? fileURLToPath(each) : each]);
    const plan = heldTo(plainPlan, each, 'plan');
    const problem = problemWith(plan);
    if (problem) throw new ScenarioError(`plan: ${problem}`);
    return [{ plan: plan as ForecastPlan }];
  });
  const result = await compare(sources, options);
  return Array.isArray(given) ? result : result.plans[0];
}
