import type { z } from 'zod';
import { readText } from '../../../src/text/files.js';
import { type Input, type Path, type Place, parseInput } from '../../../src/text/read.js';
import type { Vocabulary } from '../../drivers/setup/setup.js';
import { CLAIM_KINDS, claimsOf } from '../claims.js';
import type { Expectation, Scenario } from '../scenario.js';
import { expectation } from './expectation.js';
import { step } from './steps.js';
import { placesOfSteps, storySchema } from './story.js';

export { findScenarioFiles } from './find.js';
export type { Place };

/** Where a step or the top-level `expect` is written, and each key of the expectation in it, if it has one. */
export interface Passage extends Place {
  readonly keys: { readonly [Key in keyof Expectation]?: Place };
}

export interface ScenarioLines {
  /** One for each of the scenario's steps. */
  readonly steps: readonly Passage[];
  readonly expect?: Passage;
  readonly violates?: Place;
  /** By the claim's name. */
  readonly claims: Readonly<Record<string, Place>>;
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

/** An expectation by itself, as a flag gives it. Its errors call the text `source`. */
export function parseExpectation(text: string, source: string): Expectation {
  return parseInput(text, source, expectation).value;
}

/** Building a schema costs more than reading a file, and a run reads many files with one vocabulary. */
let latest: { key: string | undefined; schema: z.ZodType<Scenario> } | undefined;

function schemaFor(vocabulary: Vocabulary | undefined): z.ZodType<Scenario> {
  const key = JSON.stringify(vocabulary);
  if (latest === undefined || latest.key !== key) latest = { key, schema: storySchema(step, vocabulary) };
  return latest.schema;
}

function linesOf({ value: scenario, placeOf }: Input<Scenario>): ScenarioLines {
  const passage = (path: Path, inner: Path, expected: Expectation = {}, rounds: readonly number[] = []): Passage => {
    const placed = (at: Path): Place => {
      const place = placeOf(at);
      return rounds.length === 0 ? place : { ...place, text: `${place.text} (round ${rounds.join('.')})` };
    };
    const keys = Object.keys(expected).map((key) => [key, placed([...path, ...inner, key])]);
    return { ...placed(path), keys: Object.fromEntries(keys) };
  };
  return {
    steps: (placesOfSteps.get(scenario.steps) ?? []).map(({ step: each, path, rounds }) =>
      passage(path, [each.kind], 'expect' in each ? each.expect : undefined, rounds),
    ),
    expect: scenario.expect && passage(['expect'], [], scenario.expect),
    violates: scenario.violates === undefined ? undefined : placeOf(['violates']),
    claims: Object.fromEntries(
      CLAIM_KINDS.flatMap((kind) =>
        claimsOf({ [kind]: scenario[kind] }).map(({ name }, index) => [name, placeOf([kind, index])]),
      ),
    ),
  };
}
