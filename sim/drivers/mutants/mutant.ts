import { nextWith, type StepRules, stepRules } from '../../../src/core/next/next.js';
import type { Step } from '../../../src/core/next/steps.js';
import { ask, type Turn } from '../../../src/core/next/turn.js';
import type { Job } from '../../../src/core/record/job.js';
import type { Result } from '../../../src/core/requests.js';
import type { Pass } from '../../../src/core/supervise/pass.js';
import type { Instant } from '../../../src/core/time.js';
import type { Core } from '../machines/harness.js';

/** A plausible mistake, applied to the core from outside. */
export interface Mutant {
  readonly mistake: string;
  /** It is made of the standard rules, and so cannot be applied to a user's `next`. */
  readonly replacesNext?: true;
  mutate(core: Core): Core;
}

/** Most mistakes are a failure to look at something. A blindfold makes one by hiding that from the real rule. */
export type Blindfold = (turn: Turn) => Partial<Pick<Turn, 'objects' | 'findAt'>> & { readonly job?: Partial<Job> };

export function withRules(mistake: string, rules: Partial<StepRules>): Mutant {
  return { mistake, replacesNext: true, mutate: (core) => ({ ...core, next: nextWith(rules) }) };
}

/** The steps that a real rule asks for in this turn, with the blindfold on. */
export function stepsOf(rule: keyof StepRules, turn: Turn, blindfold: Blindfold = () => ({})): Step[] {
  const { job, objects = turn.objects, findAt = turn.findAt } = blindfold(turn);
  const seen: Turn = { job: { ...turn.job, ...job }, objects, findAt, now: turn.now, steps: [] };
  stepRules[rule](seen);
  return seen.steps;
}

/** One rule of `next` wears the blindfold. */
export function blindRule(rule: keyof StepRules, mistake: string, blindfold: Blindfold): Mutant {
  return withRules(mistake, {
    [rule]: (turn: Turn) => {
      for (const step of stepsOf(rule, turn, blindfold)) ask(turn, step);
    },
  });
}

/** All of `next` wears it. */
export function blindNext(mistake: string, blindfold: Blindfold): Mutant {
  return {
    mistake,
    mutate: (core) => ({
      ...core,
      next(job, discovery, now) {
        const seen = blindfold({ job, ...discovery, now, steps: [] });
        return core.next({ ...job, ...seen.job }, { ...discovery, objects: seen.objects ?? discovery.objects }, now);
      },
    }),
  };
}

type Resume = (pass: Pass, result: Result, now: Instant) => Pass;

export function withPass(mistake: string, resume: (real: Resume, ...given: Parameters<Resume>) => Pass): Mutant {
  return {
    mistake,
    mutate: (core) => ({
      ...core,
      resumePass: (pass, result, now, next) => resume((...given) => core.resumePass(...given, next), pass, result, now),
    }),
  };
}
