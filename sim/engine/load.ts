import type { Model, ModelFactory } from './model.js';
import { ModelError } from './model-error.js';

export async function loadModel(href: string, options: unknown): Promise<Model<unknown>> {
  const { createModel }: { createModel?: ModelFactory<unknown, unknown> } = await import(href);
  if (typeof createModel !== 'function') throw new ModelError(`${href} must export a function named createModel.`);
  return createModel(options);
}
