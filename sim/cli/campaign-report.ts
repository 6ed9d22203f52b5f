import { printable } from '../../src/cli/text.js';
import { DAY } from '../../src/time.js';
import { type Circumstances, replayCommand } from '../campaign/commands.js';
import type { FuzzResult } from '../campaign/fuzz.js';
import type { MergedResult } from '../campaign/merge.js';
import type { StoryResult } from '../campaign/stories.js';
import { OUTCOME_KINDS, type Outcomes, unreachedProbes } from '../campaign/tally.js';
import { type Colors, columns } from '../report/layout.js';
import { count } from '../report/words/record.js';
import { caseOfFailure, caseOfStory, failing, type TestCase, writeJunit } from './junit.js';
import { conclude, EXIT, figure, inSeconds, labelled, type OutputFlags, paletteOf } from './output.js';

export interface CampaignFlags extends OutputFlags {
  readonly junit?: string | undefined;
  readonly requireProbes?: boolean | undefined;
}

interface Background {
  readonly regressions?: readonly StoryResult[] | undefined;
  /** Absent after a merge, which knows the campaign's files only by their hashes. */
  readonly circumstances?: Circumstances | undefined;
}

/** The rate of fewer runs is that of starting up. */
const FEWEST_TIMED_RUNS = 1000;

/** Prints a campaign's result, writes its JUnit file and sets the exit status. */
export function concludeCampaign(
  flags: CampaignFlags,
  result: FuzzResult & Partial<MergedResult>,
  { regressions, circumstances }: Background = {},
): void {
  const unreached = unreachedProbes(result);
  const failures = [...result.failures, ...(result.laterFailures ?? [])];
  const lacksProbes = flags.requireProbes === true && unreached.length > 0;
  const probesProblem = lacksProbes ? failing(`probes never reached: ${unreached.join(', ')}`) : undefined;
  const cases: TestCase[] = [
    ...(regressions ?? []).map(caseOfStory),
    ...(failures.length > 0 ? failures.map(caseOfFailure) : [{ name: rangeOf(result), seconds: result.seconds }]),
    ...(flags.requireProbes ? [{ name: 'every probe is reached', problem: probesProblem }] : []),
  ];
  writeJunit(flags.junit, 'fuzz', cases);

  const ok = cases.every(({ problem }) => !problem);
  const regressed = regressions?.filter((story) => !story.ok) ?? [];
  const saved = regressions && {
    passed: regressions.length - regressed.length,
    failed: regressed.length,
    results: regressions,
  };
  const colors = paletteOf(flags);
  const rows = [
    ...figuresOf(result),
    ...probeRows(result, unreached),
    ...(saved ? [['saved stories', `${saved.passed} passed, ${saved.failed} failed`]] : []),
  ];
  const otherFaults = [regressed.length > 0 && 'a saved story failed', lacksProbes && 'a probe was never reached'];
  const summary = [verdictOf(result, otherFaults.filter(Boolean).join(' and '), colors), ...columns(rows)].join('\n');
  conclude(flags, ok ? EXIT.held : EXIT.failed, { ok, ...result, unreached, regressions: saved }, [
    summary,
    result.outcomes ? outcomeWords(result, result.outcomes, circumstances, colors) : '',
    ...[...regressed, ...failures].map(({ report }) => report),
  ]);
}

function rangeOf({ runs, seed, shards = 1, stopped }: FuzzResult & Partial<MergedResult>): string {
  if (runs === 0) return 'no runs';
  // Shards that were cut short leave gaps between their seeds.
  const hasGaps = shards > 1 && (stopped === 'time' || stopped === 'interrupted');
  const range = hasGaps ? `from seed ${seed}` : `seeds ${seed} to ${seed + runs - 1}`;
  return `${count(runs, 'run')}, ${runs === 1 ? `seed ${seed}` : range}`;
}

function verdictOf(result: FuzzResult & Partial<MergedResult>, otherFault: string, { red, green }: Colors): string {
  const broken = Object.entries(result.violations).map(([name, runs]) => `${printable(name)} in ${count(runs, 'run')}`);
  const opening = `${result.stopped === 'interrupted' ? 'Interrupted after ' : ''}${rangeOf(result)}`;
  if (broken.length > 0) return `${red('✗')} ${opening}: broke ${broken.join(', ')}.`;
  if (otherFault) return `${red('✗')} ${opening}: no violation, but ${otherFault}.`;
  return `${green('✓')} ${opening}: no violation. The result is sampled, not exhaustive.`;
}

function figuresOf(result: FuzzResult & Partial<MergedResult>): string[][] {
  const { runs, events, seconds, simulatedMs, digest, repeated, workers, shard, shards, campaign } = result;
  const speed = `${figure(runs / seconds)} runs/s, ${figure(events / seconds)} events/s`;
  const time = `${inSeconds(seconds)}, up to ${count(workers, 'worker')}`;
  return [
    ...(shard.of > 1 ? [['shard', `${shard.index}/${shard.of} of the campaign with seed ${campaign.seed}`]] : []),
    ...(shards === undefined ? [] : [['merged', count(shards, 'shard')]]),
    ...(campaign.mutant === null ? [] : [['mutant', campaign.mutant]]),
    ['played', `${count(events, 'event')}, ${(simulatedMs / DAY).toFixed(1)} days of simulated time`],
    runs < FEWEST_TIMED_RUNS ? ['time', time] : ['speed', `${speed} (${time})`],
    ['digest', `${digest} (${count(repeated, 'run')} played twice and compared)`],
  ];
}

/** A campaign that a failure cut short says nothing of what cannot be reached. */
function probeRows({ probes, stopped }: FuzzResult, unreached: readonly string[]): string[][] {
  const all = Object.keys(probes).length;
  return [
    ['probes', `${all - unreached.length} of ${all} reached`],
    ...(stopped === 'failure' ? [] : labelled('never reached', [unreached.join(', ')])),
  ];
}

function outcomeWords(
  result: FuzzResult,
  outcomes: Outcomes,
  circumstances: Circumstances | undefined,
  { bold }: Colors,
): string {
  const rows = OUTCOME_KINDS.flatMap((kind) =>
    Object.entries(outcomes[kind])
      .sort(([, a], [, b]) => b.runs - a.runs)
      .map(([name, { runs, seed }], index) => {
        const share = (100 * runs) / result.runs;
        const percent = share < 0.05 ? '<0.1%' : `${share.toFixed(1)}%`;
        return [index === 0 ? kind : '', name, percent.padStart(6), count(runs, 'run'), `seed ${seed}`];
      }),
  );
  const next = circumstances
    ? ['', `  To see a run, put its seed in: ${replayCommand(result.seed, circumstances)}`]
    : [];
  return [
    bold("Outcomes under the fuzzer's disturbances, which are far denser than real ones"),
    ...columns(rows),
    ...next,
  ].join('\n');
}
