import { lookUp } from '../../src/core/record/collections.js';
import type { SettingName, Settings } from '../../src/core/record/settings.js';
import type { Instant } from '../../src/core/time.js';
import { MINUTE, SECOND } from '../../src/core/time.js';
import { after, NEVER } from './clock.js';
import type { World } from './world.js';

// What the simulator does with each setting of a job. The world hands them all to the core.

interface Treatment<Value> {
  /** The values that the fuzzer tries besides the default, or why it draws this setting elsewhere. */
  readonly fuzz: readonly Value[] | { readonly drawnElsewhereBecause: string };
  /** The first time after `since` at which the setting makes something fall due. Idle polls are not skipped past it. */
  readonly nextDue: ((world: World, since: Instant) => Instant) | 'sets no time';
}

export const JOB_SETTING_TREATMENTS: { readonly [Name in SettingName]: Treatment<Settings[Name]> } = {
  checkpoint: { fuzz: { drawnElsewhereBecause: 'it also makes the job run longer' }, nextDue: 'sets no time' },
  nodeLossWindow: {
    fuzz: [0, 20 * SECOND, 2 * MINUTE],
    nextDue({ store: { job }, scheduler }, since) {
      let at = NEVER;
      for (const { ref } of scheduler.listing) {
        const lostAt = lookUp(job.objects, ref)?.nodeLostAt;
        if (lostAt !== undefined) at = after(since, lostAt + job.header.nodeLossWindow, at);
      }
      return at;
    },
  },
  unresolvedAge: {
    fuzz: [150 * SECOND, 4 * MINUTE],
    nextDue({ store: { job } }, since) {
      const { latest, header } = job;
      const waitsSince = latest?.canonical === undefined ? latest?.firstAttemptAt : undefined;
      let at = waitsSince === undefined ? NEVER : after(since, waitsSince + header.unresolvedAge, NEVER);
      for (const attempt of job.unresolved) at = after(since, attempt.at + header.unresolvedAge, at);
      return at;
    },
  },
  cleanupDeadline: {
    fuzz: [30 * SECOND, 3 * MINUTE],
    nextDue({ store: { job } }, since) {
      const endedAt = job.cancelledAt ?? job.outcome?.at;
      return endedAt === undefined ? NEVER : after(since, endedAt + job.header.cleanupDeadline, NEVER);
    },
  },
};
