import { type EndCause, isLive, type SchedulerObject } from '../core/objects.js';
import { lookUp } from '../core/record/collections.js';
import type { Fact } from '../core/record/facts.js';
import type { Job } from '../core/record/job.js';

export interface Progress {
  readonly kind: 'submitted' | 'running' | 'ended' | 'resubmitting' | 'outcome';
  readonly detail: string;
}

/** What a supervisor's commit means to somebody who follows the job. `before` is the record as its pass read it. */
export function progressOf(fact: Fact, before: Job): Progress | undefined {
  switch (fact.kind) {
    case 'canonical':
      return { kind: 'submitted', detail: `submission ${fact.submission} is object ${fact.ref}` };
    case 'authorize':
      if (fact.submission === 1) return undefined;
      return { kind: 'resubmitting', detail: `submission ${fact.submission}${after(fact.cause, fact.rule)}` };
    case 'observe':
      return fact.object.foreign ? undefined : sighting(fact.object, lookUp(before.objects, fact.object.ref)?.seen);
    case 'outcome': {
      const words = fact.cause === 'submit-refused' && before.latest?.refusal ? `: ${before.latest.refusal}` : '';
      return { kind: 'outcome', detail: `${fact.outcome} (${fact.cause})${words}` };
    }
    default:
      return undefined;
  }
}

function after(cause: EndCause | undefined, rule: number | undefined): string {
  return `${cause ? `, after ${cause}` : ''}${rule === undefined ? '' : `, by rule ${rule + 1}`}`;
}

function sighting(object: SchedulerObject, before: SchedulerObject | undefined): Progress | undefined {
  const { ref, state, nodes, restarts, cause, exitCode, reason } = object;
  if (state === 'running' && (before?.state !== 'running' || before.restarts !== restarts)) {
    const where = nodes.length > 0 ? ` on ${nodes.join(',')}` : '';
    return { kind: 'running', detail: `object ${ref}${where}${restarts > 0 ? `, restart ${restarts}` : ''}` };
  }
  if (state !== 'ended' || (before && !isLive(before))) return undefined;
  const how = [cause, exitCode !== undefined && `exit code ${exitCode}`, reason].filter(Boolean).join(', ');
  return { kind: 'ended', detail: `object ${ref}: ${how}` };
}
