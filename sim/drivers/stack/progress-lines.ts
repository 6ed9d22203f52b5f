import { lookUp } from '../../../src/core/record/collections.js';
import type { Fact, FactOf } from '../../../src/core/record/facts.js';
import type { Job } from '../../../src/core/record/job.js';
import type { Progress } from '../../../src/runtime/progress.js';
import type { ServiceEvent } from '../../../src/runtime/service.js';

/** What a supervisor's commit must be told as, in its service's log. */
function newsOf(fact: Fact, before: Job | undefined): Progress['kind'] | undefined {
  if (fact.kind === 'canonical') return 'submitted';
  if (fact.kind === 'authorize') return fact.submission > 1 ? 'resubmitting' : undefined;
  if (fact.kind === 'outcome') return 'outcome';
  if (fact.kind !== 'observe' || fact.object.foreign) return undefined;
  const { ref, state, restarts } = fact.object;
  const seen = before && lookUp(before.objects, ref)?.seen;
  if (state === 'ended') return seen?.state === 'ended' ? undefined : 'ended';
  return state === 'running' && (seen?.state !== state || seen.restarts !== restarts) ? 'running' : undefined;
}

/** What that line must mention. */
function subjectsOf(fact: Fact): unknown[] {
  if (fact.kind === 'observe') {
    const { ref, state, nodes, cause, exitCode, reason, restarts } = fact.object;
    return state === 'ended' ? [ref, cause, exitCode, reason] : [ref, nodes.join(','), restarts || undefined];
  }
  if (fact.kind === 'authorize')
    return [`submission ${fact.submission}`, fact.cause, fact.rule === undefined ? '' : `rule ${fact.rule + 1}`];
  return fact.kind === 'outcome' ? [fact.outcome, fact.cause] : [(fact as FactOf<'canonical'>).ref];
}

/** What is untrue or missing in the lines that a service wrote for one reply, if anything is. */
export function untruthInProgress(
  lines: readonly ServiceEvent[],
  written: Fact | undefined,
  read: Job | undefined,
): string | undefined {
  const news = written && newsOf(written, read);
  const [line, second] = lines.filter((each) => 'detail' in each);
  if (line?.kind !== news || second)
    return `tells of ${second?.kind ?? line?.kind ?? 'nothing'} where ${news ?? 'nothing'} was to be told`;
  const missing = line && written && subjectsOf(written).find((each) => !line.detail.includes(`${each ?? ''}`));
  return missing === undefined ? undefined : `tells of ${news} with no word of ${missing}: ${line?.detail}`;
}
