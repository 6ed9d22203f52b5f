import type { z } from 'zod';
import { type Input, type Path, type Place, parseInput } from '../../src/input/read.js';
import { readText } from '../../src/input/text.js';
import type { Expectation, Scenario } from '../scenario/scenario.js';
import { step } from './steps.js';
import { storySchema, type Vocabulary } from './story.js';

export { findScenarioFiles } from './find.js';
export type { Place, Vocabulary };

/** Where a step or the top-level `expect` is written, and each key of the expectation in it, if it has one. */
export interface Passage extends Place {
  readonly keys: { readonly [Key in keyof Expectation]?: Place };
}

export interface ScenarioLines {
  /** One for each of the scenario's steps. */
  readonly steps: readonly Passage[];
  readonly expect?: Passage;
  readonly violates?: Place;
}

export interface ScenarioFile {
  readonly file: string;
  readonly scenario: Scenario;
  readonly lines: ScenarioLines;
}

export function readScenarioFile(path: string, vocabulary?: Vocabulary): ScenarioFile {
  return parseScenario(readText(path), path, vocabulary);
}

/** Throws an `InputError` with all of the text's problems. With no vocabulary, `violates` and `mutant` are any text. */
export function parseScenario(text: string, file: string, vocabulary?: Vocabulary): ScenarioFile {
  const input = parseInput(text, file, schemaFor(vocabulary));
  return { file, scenario: input.value, lines: linesOf(input) };
}

/** Building a schema costs more than reading a file, and a run reads many files with one vocabulary. */
let latest: { key: string | undefined; schema: z.ZodType<Scenario> } | undefined;

function schemaFor(vocabulary: Vocabulary | undefined): z.ZodType<Scenario> {
  const key = JSON.stringify(vocabulary);
  if (latest === undefined || latest.key !== key) latest = { key, schema: storySchema(step, vocabulary) };
  return latest.schema;
}

function linesOf({ value: scenario, placeOf }: Input<Scenario>): ScenarioLines {
  const passage = (path: Path, inner: Path, expectation: Expectation = {}): Passage => ({
    ...placeOf(path),
    keys: Object.fromEntries(Object.keys(expectation).map((key) => [key, placeOf([...path, ...inner, key])])),
  });
  return {
    steps: scenario.steps.map((each, index) =>
      passage(['steps', index], [each.kind], 'expect' in each ? each.expect : undefined),
    ),
    expect: scenario.expect && passage(['expect'], [], scenario.expect),
    violates: scenario.violates === undefined ? undefined : placeOf(['violates']),
  };
}
