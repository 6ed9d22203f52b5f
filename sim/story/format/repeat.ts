import type { z } from 'zod';
import { list, mapping, whole } from '../../../src/text/fields.js';
import type { Path } from '../../../src/text/read.js';
import { MOST_ENTRIES } from '../../../src/text/syntax.js';
import type { ScenarioStep } from '../scenario.js';

// A `repeat` is written out when its file is read, so that whatever plays or shrinks a story meets only plain steps.

export const DEEPEST_REPEAT = 4;

interface Repeat {
  readonly kind: 'repeat';
  readonly times: number;
  readonly steps: readonly WrittenStep[];
}

export type WrittenStep = ScenarioStep | Repeat;

export function repeatOf(step: z.ZodType<WrittenStep>) {
  return mapping({
    times: whole(1, MOST_ENTRIES).describe('How often.'),
    steps: list(step)
      .refine((steps) => steps.length > 0, 'names nothing to repeat')
      .describe('What happens each time, in order.'),
  }).describe('Play some steps several times.');
}

export interface PlacedStep {
  readonly step: ScenarioStep;
  readonly path: Path;
  /** Which time round it is, from 1, in each `repeat` from the outermost. */
  readonly rounds: readonly number[];
}

/** Each step as often as it is played, and each time as an object of its own, by which a run tells faults apart. */
export function unrolled(
  steps: readonly WrittenStep[],
  within: Path = ['steps'],
  rounds: readonly number[] = [],
): PlacedStep[] {
  return steps.flatMap((step, index): PlacedStep[] => {
    const path = [...within, index];
    if (step.kind !== 'repeat') return [{ step: { ...step }, path, rounds }];
    // One that was refused has no fields.
    return Array.from({ length: step.times ?? 0 }, (_, round) =>
      unrolled(step.steps, [...path, 'repeat', 'steps'], [...rounds, round + 1]),
    ).flat();
  });
}

/** The step with which the story would pass a limit, and why. */
export function excessOf(steps: readonly WrittenStep[]): readonly [Path, string] | undefined {
  let size = 0;
  for (const [index, step] of steps.entries()) {
    const path = ['steps', index, step.kind];
    if (depthOf(step) > DEEPEST_REPEAT) return [path, `is nested deeper than the limit of ${DEEPEST_REPEAT} repeats`];
    size += sizeOf(step);
    if (size > MOST_ENTRIES && steps.some(({ kind }) => kind === 'repeat'))
      return [path, `with each repeat written out, the story has more than the limit of ${MOST_ENTRIES} steps`];
  }
  return undefined;
}

function sizeOf(step: WrittenStep): number {
  if (step.kind !== 'repeat' || !step.steps) return 1;
  return step.times * step.steps.reduce((sum, each) => sum + sizeOf(each), 0);
}

function depthOf(step: WrittenStep): number {
  return step.kind === 'repeat' ? 1 + (step.steps ?? []).reduce((most, each) => Math.max(most, depthOf(each)), 0) : 0;
}
