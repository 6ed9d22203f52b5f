import { z } from 'zod';
import { shortForms } from '../../../src/text/fields.js';
import { MOST_FORECAST_NODES } from '../forecast-plan.js';
import { COUNT } from './expectation.js';
import { CONDITION_FIELDS, SOURCE_FIELDS, WORK_FIELDS } from './forecast-words.js';
import { formsOf, writtenAt } from './forms.js';
import { repeatOf, type WrittenStep } from './repeat.js';
import { step as anyStep, STEP_KINDS, STEP_SCHEMAS } from './steps.js';
import { storySchema } from './story.js';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export const SCHEMA_FILE = 'scenario.schema.json';

/** For editors. It has each word in its usual spelling and form, and leaves the rules that relate keys to the reader. */
export function scenarioJsonSchema(): JsonSchema {
  const bare = STEP_KINDS.filter((kind) => STEP_SCHEMAS[kind].safeParse(null).success);
  const withFields = Object.fromEntries(STEP_KINDS.map((kind) => [kind, STEP_SCHEMAS[kind].optional()]));
  const repeat = repeatOf(writtenAt('#/properties/steps/items', anyStep)).optional();
  const step = z.union([
    ...bare.map((kind) => z.literal(kind).describe(STEP_SCHEMAS[kind].description ?? kind)),
    z.strictObject({ ...withFields, repeat }).meta({ minProperties: 1, maxProperties: 1 }),
  ]);
  const story = storySchema(step as z.ZodType as z.ZodType<WrittenStep>);
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A dispatch-sim scenario',
    ...withForecastWords(convert(story)),
    definitions: { count: convert(COUNT) },
  };
}

/** One schema serves both kinds of file. Each reader refuses the other's words. */
function withForecastWords(story: JsonSchema): JsonSchema {
  const fieldsOf = (fields: z.ZodRawShape) => convert(z.object(fields)).properties;
  const job = story.properties?.job as JsonSchema;
  const nodes = { ...(job.properties?.nodes as JsonSchema), maximum: MOST_FORECAST_NODES };
  const properties = { ...job.properties, nodes, ...fieldsOf({ ...WORK_FIELDS, ...SOURCE_FIELDS }) };
  // A job that is text is the path of a job file.
  const eitherJob = Object.assign({ ...job, properties }, { type: ['object', 'string', 'null'] });
  return { ...story, properties: { ...story.properties, job: eitherJob as JsonSchema, ...fieldsOf(CONDITION_FIELDS) } };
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
  const forms = formsOf.get(zodSchema);
  if (forms) jsonSchema.anyOf = forms.map(convert);
  const short = shortForms.get(zodSchema);
  if (short === undefined) return;
  const long = { ...jsonSchema };
  for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
  jsonSchema.anyOf = [long, convert(short)];
}
