import type { SchedulerObject } from '../src/core/objects.js';
import type { Fact } from '../src/core/record/facts.js';
import { type Header, headerFor } from '../src/core/record/header.js';
import { HOUR, MINUTE } from '../src/core/time.js';

const START = Date.now();
const SCRIPT = `#!/bin/bash\n${'srun python train.py --config configs/large.yaml\n'.repeat(20)}`;

export function headerOf(id: string): Header {
  const rules = [{ on: 'preempted', do: 'resubmit', times: 1_000_000 } as const];
  return headerFor({ id, rules, work: { script: SCRIPT, directory: '/' } }, { callBound: MINUTE }, START);
}

function observe(submission: number, at: number, fields: Partial<SchedulerObject>): Fact {
  const flags = { adminHold: false, requeueBit: false, foreign: false, unproven: false };
  const unset = { cause: undefined, holdInstance: undefined, exitCode: undefined };
  const object = { ref: `${submission}`, submission, attempt: 1, restarts: 0, nodes: [], ...flags, ...unset };
  return { kind: 'observe', at, findAt: at, object: { ...object, state: 'gated', ...fields } };
}

function authorize(submission: number, at: number): Fact {
  const trigger = submission > 1 ? ({ rule: 0, cause: 'preempted' } as const) : { rule: undefined, cause: undefined };
  return { kind: 'authorize', at, findAt: at, submission, triggerKey: `${submission}`, ...trigger };
}

function opened(submission: number, at = START): Fact[] {
  const ref = `${submission}`;
  return [
    authorize(submission, at),
    { kind: 'attempt', at, submission, attempt: 1 },
    { kind: 'reply', at, to: 'start', submission, attempt: 1, answer: { result: 'done', ref } },
    observe(submission, at, {}),
    { kind: 'canonical', at, submission, attempt: 1, ref },
    { kind: 'opening', at, submission, ref },
  ];
}

function heldAndReleased(instance: number, at: number): Fact[] {
  const person = (verb: string) => ({ at, by: 'operator', operation: `${verb} ${instance}` });
  const call = (op: 'hold' | 'release', call: number, at: number): Fact[] => [
    { kind: 'hold-call', at, findAt: at, op, instance, call, ref: '1', deadline: at, expires: at + MINUTE },
    { kind: 'reply', at, to: 'call', call, result: 'done' },
    observe(1, at + 1, { state: 'queued', holdInstance: op === 'hold' ? instance : undefined }),
  ];
  const hold = { kind: 'backend', by: 'operator', since: at, until: at + HOUR, reason: '', instance } as const;
  return [
    { kind: 'hold-placed', ...person('hold'), hold },
    ...call('hold', 2 * instance - 1, at),
    { kind: 'hold-released', ...person('release'), instance },
    ...call('release', 2 * instance, at + 2),
  ];
}

function repeated(size: number, first: Fact[], round: (number: number, at: number) => Fact[]): Fact[] {
  const facts = [...first];
  for (let number = 1; facts.length < size; number++) facts.push(...round(number, START + number * MINUTE));
  return facts.slice(0, size);
}

/** The ways in which a record grows long. */
export const SHAPES: Readonly<Record<string, (size: number) => Fact[]>> = {
  submissions: (size) =>
    repeated(size, [], (number, at) => [
      ...opened(number, at),
      observe(number, at + 1, { state: 'running', nodes: ['n1'] }),
      observe(number, at + 2, { state: 'ended', cause: 'preempted', nodes: ['n1'] }),
    ]),
  holds: (size) => repeated(size, opened(1), heldAndReleased),
  cessations: (size) =>
    repeated(size, [...opened(1), observe(1, START + 1, { state: 'ended', cause: 'node-loss' })], (_, at) => [
      { kind: 'cessation', at, ref: '1', ceased: false },
    ]),
};

export const RUNNING: readonly Fact[] = [...opened(1), observe(1, START + 1, { state: 'running', nodes: ['n1'] })];

/** Its attempts are spent, so a supervisor only polls it, even when Slurm lists nothing. */
export const WAITING: readonly Fact[] = [
  authorize(1, START),
  ...[1, 2, 3].map((attempt): Fact => ({ kind: 'attempt', at: START, submission: 1, attempt })),
];
