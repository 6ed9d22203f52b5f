import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chainOf, itemsOf, lookUp, rowsOf, withRow } from '../../../src/core/record/collections.js';
import {
  FACT_KINDS,
  fold,
  foldRecord,
  formatDuration,
  HOUR,
  headerFor,
  InvalidSpecError,
  isEvidence,
  MINUTE,
} from '../../../src/index.js';
import {
  attempted,
  CALL_BOUND,
  DUPLICATE,
  ended,
  gated,
  held,
  object,
  queued,
  requeued,
  resubmitOn,
  running,
  SHARED,
} from './story.js';

describe('the header', () => {
  const header = (spec) => headerFor({ id: 'job', ...spec }, { callBound: CALL_BOUND }, 7);
  test('fills in the defaults', () => {
    expect(header({ rules: [{ on: 'failed', do: 'hold' }] })).toEqual({
      id: 'job',
      name: '',
      work: null,
      supersedes: '',
      plan: { rules: [{ on: ['failed'], do: 'hold', times: 1, after: 0, for: HOUR }], identityWeakened: '' },
      checkpoint: 'private',
      nodeLossWindow: 5 * MINUTE,
      unresolvedAge: 10 * MINUTE,
      cleanupDeadline: 30 * MINUTE,
      callBound: CALL_BOUND,
      submittedAt: 7,
    });
  });
  test('takes the longest id and the shortest unresolved age', () => {
    expect(header({ id: 'a'.repeat(128), unresolvedAge: 90_000 }).unresolvedAge).toBe(90_000);
  });
  test.each([
    ...['', '-a', 'a b', 'a\n', 'a'.repeat(129), 7, undefined].map((id) => ['a job id is', { id }]),
    ['cannot supersede itself', { supersedes: 'job' }],
    ['a start can land 1m30s after', { unresolvedAge: 89_999 }],
    ['checkpoint must be one of', { checkpoint: 'both' }],
    ['nodeLossWindow must be a whole number', { nodeLossWindow: '5m' }],
    ['cleanupDeadline must be a whole number', { cleanupDeadline: -1 }],
    ['rules must be a list', { rules: { on: 'failed', do: 'hold' } }],
    ["rule 1: 'on' names no cause", resubmitOn([])],
    ["rule 1: 'on' must be one of", resubmitOn('cancelled')],
    ["rule 1: 'do' must be one of", resubmitOn('failed', { do: 'retry' })],
    ["rule 1: 'times' must be a whole number", resubmitOn('failed', { times: 1.5 })],
    ["rule 1: 'exitCodes' must be a list", resubmitOn('failed', { exitCodes: 75 })],
    ["rule 1: 'exitCodes' is empty", resubmitOn('failed', { exitCodes: [] })],
    ['rule 1: an exit code must be', resubmitOn('failed', { exitCodes: [-1] })],
    ["rule 1: 'for' is for hold rules", resubmitOn('failed', { for: 1 })],
    ["rule 1: 'after' is for resubmit rules", resubmitOn('failed', { do: 'hold', after: 1 })],
  ])('refuses a bad spec (%#): %s', (message, spec) => {
    expect(() => header(spec)).toThrow(InvalidSpecError);
    expect(() => header(spec)).toThrow(message);
  });
  test('durations in messages are exact and short', () => {
    expect([0, 2050, 90 * MINUTE, 25 * HOUR].map(formatDuration)).toEqual(['0s', '2.05s', '1h30m', '1d1h']);
  });
});

describe('facts', () => {
  const delivered = { kind: 'delivered', escalation: { kind: 'lost', subject: 'submission 1', detail: '' } };
  const stories = [
    held()
      .person('release')
      .pass(queued({ holdInstance: 1 }))
      .person('hold')
      .commit({ kind: 'hold-refused', instance: 2, reason: 'no' }),
    requeued()
      .at(HOUR)
      .pass(object({ requeueBit: true }), gated(DUPLICATE))
      .cancel()
      .pass(),
    running(SHARED).pass(ended('node-loss')).cessation(false).person('resubmit').pass(),
    running().pass().commit(delivered).pass(ended('completed')),
    running().pass().commit({ kind: 'conclude', outcome: 'succeeded', operation: 'conclusion', by: 'ann' }),
    attempted().startReply(1, 'busy').person('abandon').pass(),
  ];
  test('a record folds to the same job after a JSON round trip, for every kind of fact', () => {
    expect(new Set(stories.flatMap(({ facts }) => facts.map(({ kind }) => kind)))).toEqual(new Set(FACT_KINDS));
    for (const { job, facts } of stories) {
      expect(foldRecord(...JSON.parse(JSON.stringify([job.header, facts])))).toEqual(job);
    }
  });
  test('a fold raises the revision by one, and leaves the old job as it was', () => {
    for (const { job, facts } of stories) {
      facts.reduce(
        (before, fact) => {
          const copy = structuredClone(before);
          const after = fold(before, fact);
          expect(before).toEqual(copy);
          expect(after.revision).toBe(before.revision + 1);
          return after;
        },
        foldRecord(job.header, []),
      );
    }
  });
  test('five kinds are evidence', () => {
    expect(FACT_KINDS.filter((kind) => isEvidence({ kind })).sort()).toEqual([
      'cessation',
      'delivered',
      'hold-refused',
      'observe',
      'reply',
    ]);
  });
  test('a fact of an unknown kind is an error, and is not skipped', () => {
    expect(() => running().commit({ kind: 'teleport' })).toThrow('unknown fact');
  });
  test('calls that a later Find has outlasted leave the job, so that it does not grow with them', () => {
    const story = running();
    for (let hour = 0; hour < 5; hour++) story.at(hour * HOUR).pass(object({ requeueBit: true }));
    expect(story.job.calls).toMatchObject([{ number: 5 }]);
  });
});

describe('collections', () => {
  const RUNS = { seed: 1, numRuns: 60 };
  const key = fc.oneof(fc.nat(400).map(String), fc.string());
  const rows = fc.array(fc.record({ key, value: fc.nat() }), { maxLength: 600, size: 'max' });
  test('a Table behaves as a Map, and a write leaves earlier versions as they were', () => {
    const property = fc.property(rows, (written) => {
      const versions = [[]];
      for (const row of written) versions.push(withRow(versions.at(-1), row));
      for (const count of [written.length >> 1, written.length]) {
        const map = new Map(written.slice(0, count).map((row) => [row.key, row]));
        expect(written.map((row) => lookUp(versions[count], row.key))).toEqual(written.map((row) => map.get(row.key)));
        expect(rowsOf(versions[count])).toHaveLength(map.size);
        expect(new Set(rowsOf(versions[count]).map((row) => map.get(row.key) === row && row.key))).toEqual(
          new Set(map.keys()),
        );
      }
    });
    fc.assert(property, RUNS);
  });
  test('a Chain behaves as an Array', () => {
    const property = fc.property(fc.array(fc.nat()), fc.nat(), (items, first) => {
      expect(itemsOf({ first, rest: chainOf(items) })).toEqual([first, ...items]);
    });
    fc.assert(property, RUNS);
  });
});
