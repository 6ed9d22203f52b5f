import { formatDuration } from '../../../src/time.js';
import type { Disturbance } from '../../scenario/scenario.js';
import type { TraceEvent } from '../../world/trace.js';
import { count, objectWords } from './record.js';
import { exitWords, faultWords, requestWords, resultWords } from './requests.js';

/** Who does what, and what comes of it. */
export interface Wording {
  readonly who: string;
  readonly what: string;
  readonly result: string;
}

export const SCHEDULER = 'scheduler';
export const STORE = 'store';

export function eventWords(event: TraceEvent): Wording {
  switch (event.kind) {
    case 'call': {
      const fate = event.fault ? faultWords(event.fault) : event.lost ? 'lost in the outage' : '';
      const isOnItsWay = event.lost || event.fault?.is === 'request-late';
      return { who: event.actor, what: requestWords(event.request), result: isOnItsWay ? fate : 'sent' };
    }
    case 'lands':
      return { who: event.actor, what: requestWords(event.request), result: resultWords(event.request, event.result) };
    case 'reply': {
      const { actor: who, request, result, returns, next } = event;
      if (returns) return { who, what: exitWords(returns.order, returns.exit), result: '' };
      const steps = next ? `; next: ${next.steps.map(({ kind }) => kind).join(', ')}` : '';
      const answer = result.kind === 'unknown' ? 'no reply, gives up' : `reply arrives${steps}`;
      return { who, what: requestWords(request), result: answer };
    }
    case 'event':
      return { who: event.actor ?? SCHEDULER, what: happeningWords(event), result: '' };
    case 'disturbance': {
      const [who, what] = disturbanceWords(event.disturbance);
      return { who, what, result: '' };
    }
  }
}

function happeningWords({ name, ref, snapshot }: TraceEvent & { kind: 'event' }): string {
  if (name === 'supervisor-wakes') return 'wakes';
  const object = snapshot.objects.findLast((each) => each.ref === ref);
  const state = object ? objectWords(object) : 'gone';
  switch (name) {
    case 'execution-begins':
      return `object ${ref} begins: ${state}`;
    case 'execution-ends':
      return `a process of object ${ref} ends: ${state}`;
    case 'object-stops':
      return `object ${ref} stops: ${state}`;
    case 'node-loss-noticed':
      return `notices that the node of object ${ref} is lost`;
    case 'node-times-out':
      return `gives up on the node of object ${ref}: ${state}`;
    case 'object-purged':
      return `purges object ${ref}`;
  }
}

function lasting(step: { readonly for?: number }): string {
  return step.for === undefined ? '' : ` for ${formatDuration(step.for)}`;
}

function disturbanceWords(step: Disturbance): readonly [who: string, what: string] {
  switch (step.kind) {
    case 'fault': {
      const target = step.commit ? `${step.commit} commit` : `${step.call}${step.part ? ` ${step.part}/3` : ''} call`;
      const which = (step.times ?? 1) > 1 ? count(step.times ?? 1, target) : target;
      return ['network', `lies in wait for the next ${which}: ${faultWords(step)}`];
    }
    case 'cancel':
      return ['person', 'cancels the job'];
    case 'hold':
      return ['person', `asks for a hold${lasting(step)}`];
    case 'release':
      return ['person', 'asks to release the hold'];
    case 'requeue':
      return ['person', `asks for a ${step.force ? 'forced ' : ''}requeue`];
    case 'resubmit':
      return ['person', 'asks to resubmit'];
    case 'abandon':
      return ['person', 'asks to abandon the submission'];
    case 'submit':
      return ['person', step.spec === 'successor' ? 'submits a successor' : `submits the ${step.spec ?? 'same'} spec`];
    case 'emergency-stop':
      return ['person', 'orders an emergency stop'];
    case 'end':
      return [SCHEDULER, `the execution ends: ${step.cause}${step.exitCode ? `, exit code ${step.exitCode}` : ''}`];
    case 'lose-node':
      return [SCHEDULER, "the job's node is cut off, and its process runs on"];
    case 'restore-node':
      return [SCHEDULER, 'the lost node comes back'];
    case 'power-off-node':
      return [SCHEDULER, "the job's node is powered off"];
    case 'admin-hold':
      return [SCHEDULER, 'an administrator holds the object'];
    case 'admin-release':
      return [SCHEDULER, 'an administrator releases the object'];
    case 'admin-open':
      return [SCHEDULER, 'an administrator opens the gate'];
    case 'set-requeue-bit':
      return [SCHEDULER, 'an administrator sets the requeue bit'];
    case 'foreign-object':
      return [SCHEDULER, "a stranger's object takes the job's name"];
    case 'purge':
      return [SCHEDULER, 'purges every ended object'];
    case 'scheduler-requeue':
      return [SCHEDULER, 'restarts the running object by itself'];
    case 'slow-stop':
      return [SCHEDULER, `the object will take ${formatDuration(step.for)} longer to stop`];
    case 'forget-submit':
      return [SCHEDULER, 'forgets its newest object'];
    case 'detach-process':
      return [SCHEDULER, 'the running process escapes its object'];
    case 'outage':
      return [step.of, `goes down${lasting(step)}`];
    case 'forget-commit':
      return [STORE, `forgets its last ${count(step.facts ?? 1, 'fact')}`];
    case 'crash':
      return [
        `supervisor ${step.supervisor ?? 1}`,
        `crashes${step.for === undefined ? '' : ', and is down'}${lasting(step)}`,
      ];
    case 'restart':
      return [`supervisor ${step.supervisor ?? 1}`, 'restarts'];
    case 'pause':
      return [`supervisor ${step.supervisor ?? 1}`, `freezes${lasting(step)}`];
  }
}
