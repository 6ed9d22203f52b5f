import { availableParallelism } from 'node:os';
import { loadModel } from './load.js';
import type { CheckOptions, CheckResult, Limits, Model } from './model.js';
import { Search, type WorkerPlan } from './search.js';
import { checkFeeds, checkShape } from './validate.js';

const WORKERS_AFTER_SECONDS = 0.03;

/** Checks the model that a module makes, on every core. */
export async function check(settings: CheckOptions): Promise<CheckResult> {
  const { workers = availableParallelism(), workersAfter: afterSeconds = WORKERS_AFTER_SECONDS } = settings;
  // Options that cannot reach a worker are refused now, not once the model has outgrown this thread.
  const source = { href: String(settings.module), options: structuredClone(settings.options) };
  const model = await loadModel(source.href, settings.options);
  return search(model, settings, workers === 0 ? undefined : { source, workers, afterSeconds });
}

/** Checks a model on the calling thread. */
export async function checkModel<State>(model: Model<State>, limits: Limits = {}): Promise<CheckResult> {
  return search(model, limits);
}

async function search<State>(model: Model<State>, settings: Partial<CheckOptions>, workerPlan?: WorkerPlan) {
  for (const name of ['maxDepth', 'workers', 'timeLimit', 'memoryLimit', 'stallLimit', 'workersAfter'] as const) {
    const value = settings[name] ?? 0;
    const whole = name === 'maxDepth' || name === 'workers';
    if (typeof value === 'number' && value >= 0 && (!whole || Number.isInteger(value))) continue;
    throw new RangeError(`${name} must be a ${whole ? 'whole ' : ''}number, 0 or more, not ${value}.`);
  }
  checkShape(model);
  const result = await new Search(model, settings, workerPlan).run();
  if (result.complete && result.states === 1) checkFeeds(model);
  return result;
}
