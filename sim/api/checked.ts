import { inspect } from 'node:util';
import type { z } from 'zod';
import { DispatchError } from '../../src/core/errors.js';
import { isMapping, isPlainObject } from '../../src/core/mapping.js';
import { formatDuration } from '../../src/core/time.js';
import { type Setup, unmetNeed, vocabularyOf } from '../drivers/setup/setup.js';
import { awaitHint } from '../drivers/setup/validate.js';
import { COUNTS } from '../story/format/print.js';
import { step } from '../story/format/steps.js';
import { storySchema } from '../story/format/story.js';
import type { Scenario } from '../story/scenario.js';

// A scenario object is held to the schema of scenario files: it is put as a file would have it, and read back.

/** A scenario object is malformed. The message has one line for each problem. */
export class ScenarioError extends DispatchError {}

type Path = readonly PropertyKey[];

/** No scenario nests deeper than `job.rules[0].on[0]`, and one that holds itself has no end. */
const DEEPEST = 8;
const MILLISECONDS = 'a whole number of milliseconds';
const schemas = new Map<string, z.ZodType<Scenario>>();

/** The schema costs as much as a run, so a scenario that the simulator made is spared it while it stays as it was. */
const knownToBeValid = new WeakMap<Scenario, string>();

/** A copy, without undefined keys, of a scenario that is known to be sound. */
export function markedValid(scenario: Scenario): Scenario {
  const text = JSON.stringify(scenario);
  const copy: Scenario = JSON.parse(text);
  knownToBeValid.set(copy, text);
  return copy;
}

/** A copy of the scenario, without its undefined keys. Throws `ScenarioError`. */
export function checked(scenario: Scenario, setup?: Setup): Scenario {
  const text = knownToBeValid.get(scenario);
  if (text !== undefined && text === JSON.stringify(scenario)) {
    const unmet = scenario.needs && unmetNeed(scenario.needs, vocabularyOf(setup));
    if (unmet) throw refusal(['needs'], unmet);
    return JSON.parse(text);
  }
  if (!isPlainObject(scenario as unknown)) {
    const hint = awaitHint(scenario) || '; parseScenario reads text, and readScenario a file';
    throw refusal([], `expected an object with steps, not ${show(scenario)}${hint}`);
  }
  const { steps = [] } = scenario;
  if (!Array.isArray(steps)) throw refusal(['steps'], `expected a list, not ${show(steps)}`);
  const file = { ...(written({ ...scenario, steps: undefined }, []) as object), steps: Array.from(steps, writtenStep) };
  const { data, error } = schemaFor(setup).safeParse(file);
  if (error) throw new ScenarioError(error.issues.map(describeIssue).join('\n'));
  checkSame(scenario, data, []);
  return data;
}

/** A copy of another kind of object, which `name` stands for in messages, held to the schema of its files. */
export function heldTo<Value>(schema: z.ZodType<Value>, given: unknown, name: string): Value {
  try {
    if (!isPlainObject(given)) throw refusal([], `expected an object, not ${show(given)}${awaitHint(given)}`);
    const { data, error } = schema.safeParse(written(given, []));
    if (error) throw new ScenarioError(error.issues.map(describeIssue).join('\n'));
    checkSame(given, data, []);
    return data;
  } catch (error) {
    throw error instanceof ScenarioError ? new ScenarioError(error.message.replace(/^scenario/gm, name)) : error;
  }
}

function schemaFor(setup: Setup | undefined): z.ZodType<Scenario> {
  const key =
    JSON.stringify([setup?.invariants, setup?.replaces].map((part) => Object.keys(part ?? {}))) +
    (setup?.next !== undefined);
  const schema = schemas.get(key) ?? storySchema(step, vocabularyOf(setup));
  schemas.set(key, schema);
  return schema;
}

function writtenStep(given: unknown, index: number): unknown {
  const path = ['steps', index];
  if (!isMapping(given) || typeof given.kind !== 'string')
    throw refusal(path, `expected a step with a kind, as in { kind: 'cancel' }, not ${show(given)}`);
  if (given.kind === 'repeat')
    throw refusal(path, 'repeat is a word of files; in a program, put the steps into the list that many times');
  const { kind, ...fields } = written(given, path) as Record<string, unknown>;
  const { anchor, expect } = fields;
  if (kind === 'wait' || kind === 'slow-stop') {
    if (fields.for === undefined) throw refusal([...path, 'for'], `is missing; it takes ${MILLISECONDS}`);
    return { [kind]: fields.for };
  }
  if (kind !== 'until' && kind !== 'expect') return { [given.kind]: fields };
  if (kind === 'until' && isMapping(anchor)) {
    const { on, name = null, ...rest } = anchor;
    return { until: { [String(on)]: name, ...rest } };
  }
  if (expect === undefined) throw refusal(path, `needs ${kind === 'until' ? '"anchor" or ' : ''}"expect"`);
  return { [kind]: expect };
}

function written(value: unknown, path: Path): unknown {
  if (path.length > DEEPEST) throw refusal(path, 'is nested too deeply');
  if (Array.isArray(value)) return value.map((item, index) => written(item, [...path, index]));
  if (isMapping(value)) {
    if (!isPlainObject(value)) throw refusal(path, `expected a plain object, not ${show(value)}${awaitHint(value)}`);
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return Object.fromEntries(entries.map(([key, item]) => [key, written(item, [...path, key])]));
  }
  if (typeof value !== 'number' || COUNTS.has(path.findLast((key) => typeof key === 'string') ?? '')) return value;
  if (!Number.isSafeInteger(value) || value < 0)
    throw refusal(path, `expected a whole number, 0 or more, not ${value}`);
  return formatDuration(value);
}

/** A file is read forgivingly, but an object is also printed and compared, so it must be exact. */
function checkSame(given: unknown, read: unknown, path: Path): void {
  if (given === read || given === undefined) return;
  if (read === undefined) throw refusal(path, 'is not a key here; mind its spelling and its case');
  if (!given || typeof given !== 'object' || typeof read !== 'object' || Array.isArray(given) !== Array.isArray(read))
    throw refusal(path, `expected ${show(read)}, not ${show(given)}`);
  for (const [key, item] of Array.isArray(given) ? given.entries() : Object.entries(given))
    checkSame(item, (read as Record<PropertyKey, unknown>)[key], [...path, key]);
}

function describeIssue({ path, message }: z.core.$ZodIssue): string {
  // In a file, a step's fields stand under its kind.
  const own = path[0] === 'steps' ? path.toSpliced(2, 1) : path;
  return lineFor(own, message.replace('a duration, such as 90s', MILLISECONDS));
}

function refusal(path: Path, cause: string): ScenarioError {
  return new ScenarioError(lineFor(path, cause));
}

function lineFor(path: Path, cause: string): string {
  return `scenario${path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('')}: ${cause}`;
}

function show(value: unknown): string {
  return inspect(value, { depth: 1, maxStringLength: 40, maxArrayLength: 5, breakLength: Number.POSITIVE_INFINITY });
}
