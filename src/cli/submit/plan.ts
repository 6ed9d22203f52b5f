import type { Settings } from '../../adapters/slurm/settings.js';
import type { EndCause } from '../../core/objects.js';
import type { RuleSpec } from '../../core/record/header.js';
import type { Duration } from '../../core/time.js';
import { UsageError } from '../../text/program.js';

export interface PlanFlags {
  readonly resubmitOn?: readonly EndCause[];
  readonly exitCodes?: readonly number[];
  readonly maxResubmits?: number;
  readonly resubmitAfter?: Duration;
}

/** What Slurm does for a job that may be requeued. It has no limit on preemptions, and by default one of 5 on failures. */
const AS_SLURM_REQUEUES = [
  { on: 'preempted', do: 'resubmit', times: 100 },
  { on: 'node-loss', do: 'resubmit', times: 5 },
] as const;

export function rulesOfFlags({ resubmitOn = [], exitCodes, maxResubmits, resubmitAfter }: PlanFlags): RuleSpec[] {
  const terms = { do: 'resubmit', times: maxResubmits ?? 10, after: resubmitAfter } as const;
  const on = resubmitOn.filter((cause) => !(exitCodes && cause === 'failed'));
  const rules: RuleSpec[] = on.length > 0 ? [{ ...terms, on }] : [];
  if (exitCodes) rules.push({ ...terms, on: 'failed', exitCodes });
  if (rules.length === 0 && (maxResubmits ?? resubmitAfter) !== undefined) {
    throw new UsageError('--max-resubmits and --resubmit-after need --resubmit-on or --exit-codes, to say when');
  }
  return rules;
}

/** Whether the job says that Slurm may requeue it. Undefined leaves that to the site. */
export function asksForRequeue(settings: Settings): boolean | undefined {
  const setting = settings.last('requeue', 'no-requeue');
  return setting && setting.name === 'requeue';
}

/** Slurm itself would start a second copy beside one on a lost node, so rules do what `--requeue` asks for. */
export function withRequeueRules(rules: readonly RuleSpec[] = []): RuleSpec[] {
  return [...rules, ...AS_SLURM_REQUEUES.filter(({ on }) => !covers(rules, on))];
}

export function covers(rules: readonly RuleSpec[] = [], cause: EndCause): boolean {
  return rules.some(({ on }) => [on].flat().includes(cause));
}
