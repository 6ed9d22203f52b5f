import { describe, expect, test } from 'vitest';
import { beginPass, resumePass } from '../../../src/core/supervise/pass.js';
import { next, SECOND } from '../../../src/index.js';
import { attempted, DUPLICATE, gated, object, running, submitted } from './story.js';

const PORTS = { owner: true, holder: true, requeuer: true, cessation: true, notifier: false };
const SETTINGS = { ...PORTS, job: 'job', name: 'supervisor', poll: 10 * SECOND, lease: 60 * SECOND };
const DONE = { kind: 'done' };
const SILENCE = { kind: 'unknown', reason: 'no reply' };
const leased = (epoch = 1) => ({ kind: 'leased', lease: { holder: 'supervisor', epoch } });
const SLOW = 6 * SECOND;

const answer = (pass, result, now = 0) => resumePass(pass, result, now, next);

/** A pass whose Find was sent at `from`, and has been answered at `now`. */
function looked({ job }, objects, now, from = 0, pass = beginPass(SETTINGS)) {
  const finding = answer(answer(pass, leased(), from), { kind: 'record', job }, from);
  return answer(finding, { kind: 'found', objects }, now);
}

function afterCommits(pass, now) {
  return pass.request.kind === 'commit' ? afterCommits(answer(pass, DONE, now), now) : pass;
}

const TWINS = [object(), gated(DUPLICATE), gated({ ref: 'third', attempt: 3 })];

describe('a slow pass renews its lease before a call that has more behind it', () => {
  const renewing = () => afterCommits(looked(running(), TWINS, SLOW), SLOW);

  test('and a quick one does not', () => {
    expect(renewing().request.kind).toBe('acquire');
    expect(afterCommits(looked(running(), TWINS, 0), 0).request.kind).toBe('stop');
  });

  test.each([leased(), SILENCE])('the call is then sent, after $kind', (result) => {
    expect(answer(renewing(), result, SLOW).request).toEqual({ kind: 'stop', ref: 'twin' });
  });

  test('a lease of another epoch begins a new pass', () => {
    expect(answer(renewing(), leased(3), SLOW)).toMatchObject({ agenda: undefined, lease: { epoch: 3 } });
  });

  test('a refusal ends the supervisor', () => {
    expect(answer(renewing(), { kind: 'not-owner' }, SLOW).request).toEqual({ kind: 'exit', value: 'displaced' });
  });
});

describe('a call that is in the way', () => {
  const requeueBehindAStop = () => [running().person('requeue'), [object(), gated(DUPLICATE)]];

  test('is left out of the next pass if it ends late, so that a requeue gets a whole deadline', () => {
    const stopping = afterCommits(looked(...requeueBehindAStop(), 0), 0);
    expect(stopping.request.kind).toBe('stop');
    const begun = answer(stopping, SILENCE, SLOW);
    const requeuing = afterCommits(looked(...requeueBehindAStop(), SLOW, SLOW, begun), SLOW);
    expect(requeuing.request).toMatchObject({ kind: 'requeue', part: 1, deadline: SLOW + 30 * SECOND });
  });

  test('is left out of the next pass if the store does not answer its intent, and a step waits behind it', () => {
    const story = attempted().at(600 * SECOND);
    const attempting = looked(story, [], story.now, story.now);
    expect(attempting.request.fact.kind).toBe('attempt');
    const begun = answer(answer(attempting, SILENCE, story.now), DONE, story.now);
    expect(looked(story, [], story.now, story.now, begun).request.fact.kind).toBe('escalate');
  });

  test('is made again if nothing waits behind it', () => {
    const attempting = answer(looked(submitted(), [], 0), DONE);
    expect(attempting.request.fact.kind).toBe('attempt');
    expect(answer(attempting, SILENCE).slowCalls).toBeUndefined();
  });
});
