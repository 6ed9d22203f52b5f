import { END_CAUSES, type EndCause } from '../../src/objects.js';
import type { RuleSpec } from '../../src/record/header.js';
import { HOUR, MINUTE, SECOND } from '../../src/time.js';
import type { Configuration } from '../world/create.js';
import type { Dice } from './dice.js';

const MISHAPS = END_CAUSES.filter((cause) => cause !== 'completed');
const SKEWS = [0, 300, 2 * SECOND, 4 * SECOND];

/** A job and a world. Every choice keeps within the protocol's assumptions, whatever the others are. */
export function drawConfiguration(dice: Dice): Configuration {
  const supervisors = dice.pick([1, 1, 1, 2, 2, 3]);
  const skewed = dice.chance(0.25);
  const isShared = dice.chance(0.35);
  return {
    job: {
      // A checkpoint is for a job that outlasts the loss of its node.
      runs: isShared && dice.chance(0.6) ? 40 * MINUTE : dice.maybe([20 * SECOND, 3 * MINUTE, 30 * MINUTE, 2 * HOUR]),
      rules: drawPlan(dice),
      checkpoint: isShared ? 'shared' : undefined,
      nodeLossWindow: dice.maybe([0, 20 * SECOND, 2 * MINUTE]),
      unresolvedAge: dice.maybe([150 * SECOND, 4 * MINUTE]),
      cleanupDeadline: dice.maybe([30 * SECOND, 3 * MINUTE]),
    },
    world: {
      supervisors,
      leases: dice.chance(0.7),
      holder: dice.chance(0.92),
      requeuer: dice.chance(0.92),
      cessation: dice.chance(0.85),
      notifier: dice.chance(0.85),
      poll: dice.maybe([3 * SECOND, 20 * SECOND, 45 * SECOND]),
      lease: dice.maybe([15 * SECOND, 2 * MINUTE]),
      callBound: dice.maybe([20 * SECOND, 2 * MINUTE]),
      queueWait: dice.maybe([0, SECOND, 15 * SECOND, 10 * MINUTE]),
      purgeAfter: dice.maybe([5 * SECOND, 40 * SECOND, 30 * MINUTE]),
      killWait: dice.maybe([0, 30 * SECOND, 4 * MINUTE]),
      noticeAfter: dice.maybe([SECOND, 3 * MINUTE]),
      nodeTimeout: dice.maybe([MINUTE, 4 * MINUTE, 20 * MINUTE]),
      latency: dice.maybe([0, 1, 150]),
      skew: skewed ? Array.from({ length: supervisors }, () => dice.pick(SKEWS)) : undefined,
      personSkew: skewed ? dice.pick(SKEWS) : undefined,
    },
  };
}

function drawPlan(dice: Dice): RuleSpec[] {
  const rules: RuleSpec[] = [];
  for (let left = dice.pick([0, 1, 1, 1, 2, 2, 3]); left > 0; left--) {
    const resubmits = dice.chance(0.7);
    rules.push({
      on: drawCauses(dice),
      do: resubmits ? 'resubmit' : 'hold',
      times: dice.pick([1, 1, 2, 3]),
      exitCodes: dice.chance(0.1) ? [dice.between(1, 2), 3] : undefined,
      after: resubmits && dice.chance(0.2) ? dice.pick([15 * SECOND, 2 * MINUTE, 10 * MINUTE]) : undefined,
      for: resubmits ? undefined : dice.maybe([MINUTE, 20 * MINUTE]),
    });
  }
  return rules;
}

function drawCauses(dice: Dice): readonly EndCause[] {
  if (dice.chance(0.5)) return MISHAPS;
  const first = dice.pick(END_CAUSES);
  return END_CAUSES.filter((cause) => cause === first || (cause !== 'completed' && dice.chance(0.35)));
}
