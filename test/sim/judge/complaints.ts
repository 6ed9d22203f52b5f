import type { Core } from '../../../sim/drivers/machines/harness.js';
import { next, nextWith, type StepRules } from '../../../src/core/next/next.js';

/** A story in which an invariant makes one of its complaints. */
export interface Complaint {
  readonly invariant: string;
  readonly says: string;
  /** A named mutant, or a change to the core. With neither, the story breaks an assumption. */
  readonly core: string | ((core: Core) => Core) | undefined;
  /** Settings, and then steps, as in a file. */
  readonly story: string;
}

/** Each row is what the complaint says, the core, and then the lines of the story. */
export function complaintsOf(invariant: string, ...rows: [string, Complaint['core'], ...string[]][]): Complaint[] {
  return rows.map(([says, core, ...lines]) => {
    const isSetting = (line) => /^(job|world):/.test(line);
    const steps = lines.filter((line) => !isSetting(line)).map((step) => `  - ${step}`);
    return { invariant, says, core, story: [...lines.filter(isSetting), 'steps:', ...steps].join('\n') };
  });
}

export const withNext = (changed) => (core) => ({ ...core, next: changed });
export const without = (...rules: (keyof StepRules)[]) =>
  withNext(nextWith(Object.fromEntries(rules.map((rule) => [rule, () => {}]))));

/** Asks for one more step, just before the wait, whenever the condition holds. */
export const adding = (when, step) =>
  withNext((job, discovery, now) => {
    const steps = next(job, discovery, now);
    return when(job, discovery) ? steps.toSpliced(-1, 0, step) : steps;
  });

/** `next` is shown the record with these changes. */
export const seeing = (change) => withNext((job, ...rest) => next({ ...job, ...change(job) }, ...rest));

/** Changes each step of one kind. */
export const altering = (kind, changes) =>
  withNext((...given) => next(...given).map((step) => (step.kind === kind ? { ...step, ...changes } : step)));

/** Changes the request that a supervisor's pass is about to make. */
export const withRequest = (change) => (core) => ({
  ...core,
  resumePass(...given) {
    const pass = core.resumePass(...given);
    return { ...pass, request: change(pass.request) };
  },
});

export const repeatingSlowCalls = (core) => ({
  ...core,
  resumePass: (...given) => ({ ...core.resumePass(...given), slowCalls: undefined }),
});

/** Changes the receipt that a person gets. */
export const withReceipt = (change) => (core) => ({
  ...core,
  resumeOperation(...given) {
    const operation = core.resumeOperation(...given);
    const { value } = operation.request;
    if (!value?.receipt) return operation;
    const receipt = { ...value.receipt, ...change(value.receipt) };
    return { ...operation, request: { kind: 'exit', value: { ...value, receipt } } };
  },
});

export const always = () => true;
export const isRunning = (_, { objects }) => objects.some(({ state, foreign }) => state === 'running' && !foreign);
export const RUNNING = 'until: { state: running }';
export const CHOSEN = 'until: { commit: canonical }';
export const lost = (call) => `fault: { call: ${call}, is: request-lost }`;
export const rule = (on, action) => `job: { rules: [{ on: ${on}, do: ${action} }] }`;
