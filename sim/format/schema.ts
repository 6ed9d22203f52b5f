import { z } from 'zod';
import { shortForms } from '../../src/input/fields.js';
import type { ScenarioStep } from '../scenario/scenario.js';
import { STEP_KINDS, STEP_SCHEMAS } from './steps.js';
import { storySchema } from './story.js';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export const SCHEMA_FILE = 'scenario.schema.json';

/** For editors. It has each word in its usual spelling and form, and leaves the rules that relate keys to the reader. */
export function scenarioJsonSchema(): JsonSchema {
  const bare = STEP_KINDS.filter((kind) => STEP_SCHEMAS[kind].safeParse(null).success);
  const withFields = Object.fromEntries(STEP_KINDS.map((kind) => [kind, STEP_SCHEMAS[kind].optional()]));
  const step = z.union([
    ...bare.map((kind) => z.literal(kind).describe(STEP_SCHEMAS[kind].description ?? kind)),
    z.strictObject(withFields).meta({ minProperties: 1, maxProperties: 1 }),
  ]);
  const story = storySchema(step as z.ZodType as z.ZodType<ScenarioStep>);
  return { $schema: 'http://json-schema.org/draft-07/schema#', title: 'A dispatch-sim scenario', ...convert(story) };
}

export function printJsonSchema(): string {
  return `${JSON.stringify(scenarioJsonSchema(), undefined, 2)}\n`;
}

function convert(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...converted } = z.toJSONSchema(schema, { target: 'draft-7', io: 'input', override });
  return converted;
}

function override({ zodSchema, jsonSchema }: { zodSchema: z.core.$ZodType; jsonSchema: JsonSchema }): void {
  // zod drops the default of a field that is transformed, but ours are given as they are written.
  const fallback = z.globalRegistry.get(zodSchema)?.default;
  if (fallback !== undefined) jsonSchema.default = fallback;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  if (zodSchema instanceof z.ZodObject) {
    const required = Object.keys(zodSchema.shape).filter((key) => !(zodSchema.shape[key] instanceof z.ZodOptional));
    Object.assign(jsonSchema, required.length > 0 ? { required } : { type: ['object', 'null'] });
  }
  const short = shortForms.get(zodSchema);
  if (short === undefined) return;
  const long = { ...jsonSchema };
  for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
  jsonSchema.anyOf = [long, convert(short)];
}
