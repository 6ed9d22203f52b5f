import { basename, dirname } from 'node:path';
import { describe, expect, it } from 'vitest';
import { vocabularyOf } from '../../../sim/drivers/setup/setup.js';
import { playing } from '../../../sim/drivers/worlds.js';
import { findScenarioFiles, readScenarioFile } from '../../../sim/story/format/read.js';
import { STEP_KINDS } from '../../../sim/story/format/steps.js';
import { simulate } from '../../../sim/story/simulate.js';
import { FAULT_KINDS } from '../../../sim/world/disturbance-types.js';
import { next } from '../../../src/core/next/next.js';
import { ESCALATION_KINDS, FACT_KINDS } from '../../../src/core/record/facts.js';

const asked = new Set();
const setup = {
  next(job, discovery, now) {
    const steps = next(job, discovery, now);
    for (const { kind } of steps) asked.add(kind);
    return steps;
  },
};
const tour = await playing(true, () =>
  findScenarioFiles(['scenarios']).map((file) => {
    const { scenario } = readScenarioFile(file, vocabularyOf());
    return { file, folder: basename(dirname(file)), scenario, run: simulate(scenario, { setup }) };
  }),
);
const steps = tour.flatMap(({ scenario }) => scenario.steps);
const facts = tour.flatMap(({ run }) => run.facts);

it.each(tour.map((story) => [story.file, story]))('%s passes', (_, { scenario, run }) => {
  expect(run.failures).toEqual([]);
  expect(scenario.name).toBeTruthy();
});

describe('the tour', () => {
  it.each([
    ['step of a scenario', STEP_KINDS, steps.map(({ kind }) => kind)],
    ['kind of fault', FAULT_KINDS, steps.flatMap(({ is }) => is ?? [])],
    ['fact', FACT_KINDS, facts.map(({ kind }) => kind)],
    ['escalation', ESCALATION_KINDS, facts.flatMap(({ escalation }) => escalation?.kind ?? [])],
  ])('reaches every %s', (_, all, reached) => expect(new Set(reached)).toEqual(new Set(all)));

  it('has next ask for each of the 18 steps of the spec', () => {
    expect(asked.size).toBe(18);
  });

  it('breaks each of the five assumptions', () => {
    const stories = tour.filter(({ folder }) => folder === 'assumptions');
    for (const { file, scenario, run } of stories) {
      expect(scenario.violates, file).toBeDefined();
      expect(run.brokenAssumption, file).toBeDefined();
    }
    expect(new Set(stories.map(({ file }) => basename(file)[0]))).toEqual(new Set('12345'));
  });
});
