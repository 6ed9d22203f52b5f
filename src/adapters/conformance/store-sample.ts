import type { JobId, SchedulerObject } from '../../core/objects.js';
import type { Fact } from '../../core/record/facts.js';
import { type Header, headerFor } from '../../core/record/header.js';
import { HOUR, MINUTE } from '../../core/time.js';

const START = Date.UTC(2026, 0, 1);

/** Text that stores tend to mangle. */
export const AWKWARD_TEXT = 'it\'s "naïve" 日本 🚀 \\ $1 %s ;--\r\n\t\0\ud800';

export function sampleHeader(id: JobId): Header {
  const rules = [{ on: 'node-loss', do: 'resubmit' } as const];
  const work = { script: `#!/bin/sh\n# ${AWKWARD_TEXT}\n`, nested: [1.5, null, true, {}] };
  return headerFor({ id, name: 'a sample', work, rules, checkpoint: 'shared' }, { callBound: MINUTE }, START);
}

/** One job's story, with a fact of every kind. */
export function sampleFacts(): Fact[] {
  const at = (minute: number) => ({ at: START + minute * MINUTE });
  const found = (minute: number) => ({ ...at(minute), findAt: START + minute * MINUTE });
  const person = (minute: number) => ({ ...at(minute), by: 'operator', operation: `operation-${minute}` });
  const terms = (minute: number) => ({ since: at(minute).at, until: at(minute).at + HOUR, reason: AWKWARD_TEXT });
  const ref = '2';
  const call = (call: number, minute: number) => ({
    ...found(minute),
    call,
    ref,
    deadline: at(minute + 0.5).at,
    expires: at(minute + 1.5).at,
  });
  const authorize = (submission: number, triggerKey: string, minute: number): Fact[] => [
    { kind: 'authorize', ...found(minute), submission, triggerKey, rule: undefined, cause: undefined },
    { kind: 'attempt', ...at(minute), submission, attempt: 1 },
  ];
  const observe = (minute: number, object: Partial<SchedulerObject>): Fact => ({
    kind: 'observe',
    ...found(minute),
    object: { ...GATED, ...object },
  });
  const escalation = { kind: 'hold-refused', subject: '1', detail: 'the object is running' } as const;
  const recovery = { kind: 'recovery', by: 'supervisor', cause: 'node-loss', rule: 0, awaitsCessation: true } as const;
  const refused = { result: 'refused', reason: 'no such partition' } as const;
  return [
    ...authorize(1, 'first', 0),
    { kind: 'abandon', ...person(11), submission: 1 },
    ...authorize(2, 'abandon 1', 11),
    { kind: 'reply', ...at(11), to: 'start', submission: 2, attempt: 1, answer: { result: 'done', ref } },
    observe(12, {}),
    observe(12, { ref: '1', submission: 1 }),
    { kind: 'retire', ...at(12), ref: '1' },
    { kind: 'canonical', ...at(13), submission: 2, attempt: 1, ref },
    { kind: 'opening', ...at(13), submission: 2, ref },
    observe(14, { state: 'running', nodes: ['n1'] }),
    { kind: 'hold-placed', ...person(15), hold: { kind: 'backend', by: 'operator', ...terms(15), instance: 1 } },
    { kind: 'hold-call', ...call(1, 15), op: 'hold', instance: 1 },
    { kind: 'hold-refused', ...at(15), call: 1, instance: 1, reason: escalation.detail },
    { kind: 'escalate', ...at(15), escalation },
    { kind: 'delivered', ...at(15), escalation },
    { kind: 'hold-placed', ...person(16), hold: { kind: 'backend', by: 'operator', ...terms(16), instance: 2 } },
    { kind: 'hold-released', ...person(17), instance: 2 },
    { kind: 'requeue-intent', ...person(18), ref, force: true },
    { kind: 'requeue-call', ...call(2, 18) },
    observe(20, { state: 'running', nodes: ['n1'], restarts: 1, requeueBit: true }),
    { kind: 'restore-call', ...call(3, 20) },
    { kind: 'reply', ...at(20), to: 'call', call: 3, result: 'done' },
    observe(30, { state: 'ended', cause: 'node-loss', nodes: ['n1'], restarts: 1, unproven: true }),
    { kind: 'hold-placed', ...found(30), submission: 2, hold: { ...recovery, ...terms(30) } },
    { kind: 'cessation', ...at(31), ref, ceased: false },
    { kind: 'resubmit', ...person(32), submission: 2 },
    ...authorize(3, 'resubmit 2', 32),
    { kind: 'reply', ...at(32), to: 'start', submission: 3, attempt: 1, answer: refused },
    { kind: 'outcome', ...at(33), outcome: 'failed', cause: 'submit-refused' },
    { kind: 'cancel', ...person(34) },
    { kind: 'stop-job', ...at(34) },
    { kind: 'verified-stopped', ...found(35), ref: '1' },
    { kind: 'verified-stopped', ...found(35), ref },
    { kind: 'settled', ...at(35) },
  ];
}

const GATED: SchedulerObject = {
  ref: '2',
  submission: 2,
  attempt: 1,
  state: 'gated',
  cause: undefined,
  holdInstance: undefined,
  adminHold: false,
  restarts: 0,
  requeueBit: false,
  foreign: false,
  nodes: [],
  exitCode: undefined,
  unproven: false,
};
