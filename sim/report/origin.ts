import { JOB_ID } from '../drivers/machines/create.js';
import type { ScenarioLines } from '../story/format/read.js';
import type { Scenario, ScenarioStep } from '../story/scenario.js';
import type { Run } from '../story/simulate.js';
import { count } from './words/record.js';

/** Where a run came from. */
export interface Provenance {
  readonly scenario?: Scenario | undefined;
  /** The file that the scenario was read from, and where in it each step is. */
  readonly file?: string | undefined;
  readonly lines?: ScenarioLines | undefined;
  readonly seed?: number | undefined;
  /** How many steps the scenario had before it was shrunk. Only then are its disturbances said to be needed. */
  readonly shrunkFrom?: number | undefined;
}

export function originOf({ seed, shrunkFrom = 0, scenario }: Provenance): (string | undefined)[] {
  const steps = scenario?.steps.length ?? shrunkFrom;
  return [
    seed === undefined ? undefined : `seed ${seed}`,
    scenario?.mutant && `mutant ${scenario.mutant}`,
    shrunkFrom > steps ? `shrunk from ${count(shrunkFrom, 'step')} to ${steps}` : undefined,
  ];
}

export function neededSteps({ scenario, shrunkFrom }: Provenance): ReadonlySet<ScenarioStep | undefined> {
  return new Set(shrunkFrom === undefined ? [] : scenario?.steps);
}

/** Which job the events are of, where it is not the story's first. */
export function jobOf({ world }: Partial<Pick<Run, 'world'>>): string | undefined {
  const id = world?.store.job.header.id ?? JOB_ID;
  return id === JOB_ID ? undefined : `job ${id}`;
}

/** What a search that goes on from a story says of it. */
export const PLAYED_AS_WRITTEN = 'it passed as written; the search does not apply its final expect or its violates';
