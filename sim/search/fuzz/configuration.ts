import { END_CAUSES, type EndCause } from '../../../src/core/objects.js';
import type { RuleSpec } from '../../../src/core/record/header.js';
import type { Settings } from '../../../src/core/record/settings.js';
import { forEachSetting } from '../../../src/core/record/settings.js';
import { HOUR, MINUTE, SECOND } from '../../../src/core/time.js';
import type { Configuration } from '../../drivers/machines/create.js';
import { MISHAPS } from '../../world/causes.js';
import { JOB_SETTING_TREATMENTS } from '../../world/job-settings.js';
import type { Breach, OfTheMachines, WorldSettings } from '../../world/settings.js';
import type { Dice } from './dice.js';

const SKEWS = [0, 300, 2 * SECOND, 4 * SECOND, 12 * SECOND];

/** A job and a world. Every choice keeps within the protocol's assumptions, whatever the others are. */
export function drawConfiguration(dice: Dice): Configuration {
  const supervisors = dice.pick([1, 1, 1, 2, 2, 3]);
  const skewed = dice.chance(0.25);
  const isShared = dice.chance(0.35);
  return {
    job: {
      // A checkpoint is for a job that outlasts the loss of its node.
      runs: isShared && dice.chance(0.6) ? 40 * MINUTE : dice.maybe([20 * SECOND, 3 * MINUTE, 30 * MINUTE, 2 * HOUR]),
      nodes: dice.maybe([2, 2, 3]),
      rules: drawPlan(dice),
      ...drawSettings(dice),
      checkpoint: isShared ? 'shared' : undefined,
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
      reusesNodes: dice.maybe([true]),
      newestFirst: dice.maybe([true]),
      latency: dice.maybe([0, 1, 150]),
      skew: skewed ? Array.from({ length: supervisors }, () => dice.pick(SKEWS)) : undefined,
      personSkew: skewed ? dice.pick(SKEWS) : undefined,
    } satisfies Record<Exclude<keyof WorldSettings, OfTheMachines>, unknown>,
  };
}

/** For a run with no stack. */
export function drawForMachines(
  dice: Dice,
  { job, world }: Configuration,
  breaking: Breach | undefined,
): Configuration {
  const own = {
    submitted: dice.chance(0.04) ? false : undefined,
    cluster: dice.maybe(['alpha']),
    listings: dice.maybe(['wordy', 'wordy', 'terse'] as const),
    breaking,
  } satisfies Record<OfTheMachines, unknown>;
  return { job, world: Object.assign(own, world) };
}

function drawSettings(dice: Dice): Partial<Settings> {
  return forEachSetting((name) => {
    const { fuzz } = JOB_SETTING_TREATMENTS[name];
    return 'drawnElsewhereBecause' in fuzz ? undefined : dice.maybe<unknown>(fuzz);
  }) as Partial<Settings>;
}

function drawPlan(dice: Dice): RuleSpec[] {
  const rules: RuleSpec[] = [];
  for (let left = dice.pick([0, 1, 1, 1, 2, 2, 2, 3]); left > 0; left--) {
    const resubmits = dice.chance(0.7);
    rules.push({
      on: drawCauses(dice),
      do: resubmits ? ('resubmit' as const) : ('hold' as const),
      times: dice.chance(0.03) ? 0 : dice.pick([1, 1, 2, 2, 3]),
      exitCodes: dice.chance(0.15) ? [dice.between(0, 2), 3] : undefined,
      after: resubmits && dice.chance(0.3) ? dice.pick([15 * SECOND, 2 * MINUTE, 10 * MINUTE]) : undefined,
      for: resubmits ? undefined : dice.maybe([MINUTE, 20 * MINUTE]),
    } satisfies Record<keyof RuleSpec, unknown>);
  }
  return rules;
}

function drawCauses(dice: Dice): readonly EndCause[] {
  if (dice.chance(0.5)) return MISHAPS;
  const first = dice.pick(END_CAUSES);
  return END_CAUSES.filter((cause) => cause === first || (cause !== 'completed' && dice.chance(0.35)));
}
