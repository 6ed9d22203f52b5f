import { formatDuration } from '../../../src/core/time.js';
import type { Disturbance, SubmittedSpec } from '../../world/disturbance-types.js';
import type { TraceEvent } from '../../world/trace.js';
import type { Shown } from '../shown.js';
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

export function eventWords(event: Shown): Wording {
  switch (event.kind) {
    case 'interlude':
      return { who: event.who, what: event.what, result: event.result };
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

const SPEC_WORDS: Readonly<Record<SubmittedSpec, string>> = {
  same: 'the same spec',
  changed: 'the changed spec',
  elsewhere: 'the same spec for another cluster',
  successor: 'a successor',
  'changed-successor': 'a successor with another spec',
};

function lasting(step: { readonly for?: number }): string {
  return step.for === undefined ? '' : ` for ${formatDuration(step.for)}`;
}

function disturbanceWords(step: Disturbance): readonly [who: string, what: string] {
  switch (step.kind) {
    case 'fault': {
      const target = step.command
        ? `${step.command} command`
        : step.commit
          ? `${step.commit} commit`
          : `${step.call}${step.part ? ` ${step.part}/3` : ''} call`;
      if (step.for !== undefined) return ['network', `takes every ${target}${lasting(step)}: ${faultWords(step)}`];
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
    case 'conclude':
      return ['person', `states that the job ${step.outcome}`];
    case 'abandon':
      return ['person', 'asks to abandon the submission'];
    case 'submit':
      return ['person', `submits ${SPEC_WORDS[step.spec ?? 'same']}`];
    case 'emergency-stop':
      return ['person', 'orders an emergency stop'];
    case 'end':
      return [SCHEDULER, `the execution ends: ${step.cause}${step.exitCode ? `, exit code ${step.exitCode}` : ''}`];
    case 'lose-node':
      if (step.dead) return [SCHEDULER, 'a node of the job dies, and the process with it'];
      return [SCHEDULER, `the job's node${step.node ? ` ${step.node}` : ''} is cut off, and its process runs on`];
    case 'restore-node':
      return [SCHEDULER, `the lost node comes back${step.lingers ? ', and any zombie on it is slow to die' : ''}`];
    case 'power-off-node':
      return [SCHEDULER, "the job's node is powered off"];
    case 'self-requeue':
      return [
        SCHEDULER,
        step.stalls ? 'the job sets its bit to requeue itself, and stalls' : 'the job requeues itself',
      ];
    case 'user-hold':
      return [SCHEDULER, 'its owner holds the object by hand'];
    case 'user-release':
      return [SCHEDULER, 'its owner releases the object by hand'];
    case 'block':
      return [SCHEDULER, 'the object can never start'];
    case 'unblock':
      return [SCHEDULER, 'the object can start after all'];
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
    case 'turn-to':
      return ['person', `turns to job ${step.job}`];
    case 'look':
      return ['person', `asks for a ${step.with}${step.store === false ? ', with no store' : ''}`];
    case 'signal':
      return [SCHEDULER, 'its watch sends a spurious signal'];
    case 'mishap':
      return [SCHEDULER, `mishap: ${step.name}`];
    case 'shut-down':
      return [`supervisor ${step.supervisor ?? 1}`, 'is told to stop'];
    case 'wrong-cluster':
      return [`supervisor ${step.supervisor ?? 1}`, `restarts on the wrong cluster${lasting(step)}`];
    case 'restart':
      return [`supervisor ${step.supervisor ?? 1}`, 'restarts'];
    case 'pause':
      return [`supervisor ${step.supervisor ?? 1}`, `freezes${lasting(step)}`];
  }
}
