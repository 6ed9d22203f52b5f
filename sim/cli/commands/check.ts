import { DispatchError } from '../../../src/core/errors.js';
import { formatDuration, SECOND } from '../../../src/core/time.js';
import { packageVersion } from '../../../src/text/package.js';
import { printable } from '../../../src/text/printable.js';
import type { Waivers } from '../../drivers/machines/harness.js';
import { urlOf } from '../../drivers/setup/load.js';
import { waiversOf } from '../../drivers/setup/setup.js';
import type { Progress } from '../../engine/model.js';
import { flagsOf } from '../../report/commands.js';
import { listed } from '../../search/bounds.js';
import { identityOf } from '../../search/campaign/identity.js';
import type { KeepOptions, KeptFailure } from '../../search/campaign/keep-failure.js';
import { WHOLE } from '../../search/campaign/seeds.js';
import { checkedScope } from '../../search/check/checked-scope.js';
import { type Exploration, type ExploreOptions, explore, StoryError } from '../../search/check/explore.js';
import type { CheckCampaign, CheckReport } from '../../search/check/merge.js';
import { DEFAULT_DELAYS, type Scope } from '../../search/check/scope.js';
import { printFields } from '../../story/format/print.js';
import { concludeCheck } from '../check-report.js';
import { type CoreFlags, coreOf, startOf } from '../core.js';
import { figure, writeOutput } from '../output.js';
import { withProgress } from '../progress.js';
import { checkSpread, type SpreadFlags, spreadOnSlurm } from '../spread.js';

interface CheckFlags
  extends CoreFlags,
    SpreadFlags,
    Pick<Scope, 'only' | 'configurations' | 'with' | 'without' | 'supervisors' | 'longest' | 'probes'> {
  readonly reach?: string | undefined;
  readonly disturbances?: number | undefined;
  readonly delays?: string | undefined;
  readonly time?: number | undefined;
  readonly memory?: number | undefined;
  readonly junit?: string | undefined;
}

type Findings = Omit<CheckReport, 'disturbances' | 'shard' | 'campaign' | keyof Waivers>;

const DEFAULT_DISTURBANCES = 2;
const UNSEARCHED = {
  ...{ complete: false, states: 0, transitions: 0, seconds: 0, depth: -1, levels: [], bytes: 0, collisionOdds: 0 },
  ...{ neverMade: [], hasDisturbed: false, stopped: null, coverage: null },
  ...{ worstCases: [], reached: null, witness: null },
};

export async function check(flags: CheckFlags): Promise<void> {
  const { disturbances = DEFAULT_DISTURBANCES, only, configurations, without, supervisors, workers, slurm } = flags;
  checkSpread(flags);
  const core = await coreOf(flags, { playsStacks: false, countsProbes: flags.probes });
  const start = await startOf(flags.scenario, core);
  const reach =
    flags.reach === undefined
      ? undefined
      : (await import('../../story/format/read.js')).parseExpectation(flags.reach, '--reach');
  const scope = checkedScope({
    ...{ reach, longest: flags.longest, probes: flags.probes },
    ...{ disturbances, only, configurations, with: flags.with, without, supervisors, delays: flags.delays },
    ...{ from: start.from, mutant: start.mutant, setupModule: flags.setup && urlOf(flags.setup).href },
    shard: slurm ? { index: 1, of: slurm } : flags.shard,
  });
  writeOutput(flags.junit);
  const limits = { workers, timeLimit: flags.time && flags.time / SECOND, memoryLimit: flags.memory };
  // Before any job is submitted, the undisturbed runs show whether there is anything to search.
  const part = slurm ? { disturbances: 0, shard: undefined } : limits;
  const keeping = { ...core, ...start, out: flags.out, keepsDisturbances: true };
  const findings = await here({ ...scope, ...start, ...part, color: core.color }, keeping, !slurm);
  const campaign = campaignOf(scope);
  if (slurm && findings.complete) return concludeCheck(flags, await onSlurm(slurm, flags, campaign));
  concludeCheck(flags, { ...findings, ...waiversOf(core.setup), disturbances, shard: flags.shard ?? WHOLE, campaign });
}

async function here(options: ExploreOptions, keeping: KeepOptions, keepsWorst: boolean): Promise<Findings> {
  try {
    const { failure, counterexample, exhausted, counters, stopped, witness, worstCases, ...figures } =
      await withProgress((show, signal) =>
        explore({ ...options, signal, onProgress: (progress) => show(progress.fraction, progressWords(progress)) }),
      );
    const failures = failure ? [await keep({ failure, counterexample }, keeping)] : [];
    const { reach } = options;
    const answers = witness || worstCases.length > 0 ? await import('../../search/campaign/keep-answer.js') : undefined;
    return {
      ...figures,
      stopped: stopped ?? null,
      failures,
      reached: witness ? true : reach && figures.complete ? false : null,
      witness: (witness && reach && answers?.keepWitness(witness, reach, keeping)) ?? null,
      worstCases:
        answers && keepsWorst ? worstCases.map((each) => answers.keepWorstCase(each, each.story, keeping)) : [],
    };
  } catch (error) {
    if (error instanceof StoryError) return { ...UNSEARCHED, failures: [error.failure] };
    throw error;
  }
}

async function onSlurm(shards: number, flags: CheckFlags, campaign: CheckCampaign): Promise<CheckReport> {
  const { mergeChecks } = await import('../../search/check/merge.js');
  const { version, mutant, scenario, setup, ...bounds } = campaign;
  const given = Object.fromEntries(Object.entries(bounds).map(([name, value]) => [name, value ?? undefined]));
  const { time, memory } = flags;
  const limits = { time: time && formatDuration(time), memory: memory && `${Math.ceil(memory / 1024)}KB` };
  return spreadOnSlurm(shards, flags, ['check', ...flagsOf({ ...given, ...limits })], mergeChecks);
}

function campaignOf(scope: Scope): CheckCampaign {
  const { disturbances, supervisors = null, delays = DEFAULT_DELAYS, mutant = null, from, setupModule } = scope;
  const { longest, reach, probes = false } = scope;
  return {
    ...{ version: packageVersion(), disturbances, supervisors, delays, only: listed(scope.only) },
    ...{ configurations: listed(scope.configurations), with: listed(scope.with), without: listed(scope.without) },
    ...{ longest: longest ? formatDuration(longest) : null, reach: reach ? printFields(reach) : null, probes },
    ...{ mutant, ...identityOf(from, setupModule && new URL(setupModule)) },
  };
}

async function keep(
  { counterexample, failure }: Pick<Exploration, 'counterexample' | 'failure'>,
  options: KeepOptions,
): Promise<KeptFailure> {
  const { keepStory } = await import('../../search/campaign/keep-failure.js');
  const kept = counterexample && keepStory(counterexample, {}, options);
  if (kept) return kept;
  throw new DispatchError(printable(`check found a failure that does not repeat: ${JSON.stringify(failure)}`));
}

function progressWords({ depth, states, seconds }: Progress): string {
  return `K = ${depth + 1}: ${figure(states)} states, ${figure(states / seconds)}/s`;
}
