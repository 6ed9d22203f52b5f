import { DAY } from '../../src/core/time.js';
import { printable } from '../../src/text/printable.js';
import { FORFEITS } from '../judge/forfeits.js';
import { type Circumstances, replayCommand } from '../report/commands.js';
import { type Colors, columns } from '../report/layout.js';
import { PLAYED_AS_WRITTEN } from '../report/origin.js';
import { count } from '../report/words/record.js';
import type { FuzzResult } from '../search/campaign/fuzz.js';
import { neverMadeIn } from '../search/campaign/fuzz.js';
import type { MergedResult, ShardResult } from '../search/campaign/merge.js';
import { OUTCOME_KINDS, type Outcomes, unreachedProbes } from '../search/campaign/tally.js';
import { caseOfFailure, caseOfStory, failing, type TestCase, undecided, writeJunit } from './junit.js';
import { conclude, EXIT, figure, inSeconds, labelled, noteLines, type OutputFlags, paletteOf } from './output.js';
import { probeRows, probeTable, provisos, skippedCases, worstRows } from './verdict-parts.js';

export interface CampaignFlags extends OutputFlags {
  readonly junit?: string | undefined;
  readonly requireProbes?: boolean | undefined;
  readonly probes?: boolean | undefined;
}

type Result = ShardResult & Partial<MergedResult>;

/** With fewer runs, a rate would mostly measure the start-up. */
const FEWEST_TIMED_RUNS = 1000;

const CUT_SHORT = 'it was interrupted before it had played all that was asked for';

/**
 * Prints a campaign's result, writes its JUnit file and sets the exit status. A merge has no `circumstances`, since it
 * knows the campaign's files only by their hashes.
 */
export function concludeCampaign(flags: CampaignFlags, result: Result, circumstances?: Circumstances): void {
  const stories = result.regressions?.results;
  const requireProbes = flags.requireProbes || result.requireProbes === true;
  const unreached = unreachedProbes(result);
  const failures = [...result.failures, ...(result.laterFailures ?? [])];
  const lacksProbes = requireProbes && unreached.length > 0;
  const probesProblem = lacksProbes ? failing(`probes never reached: ${unreached.join(', ')}`) : undefined;
  const isCutShort = result.stopped === 'interrupted';
  const whole = {
    name: rangeOf(result),
    seconds: result.seconds,
    problem: isCutShort ? undecided(CUT_SHORT) : undefined,
  };
  const cases: TestCase[] = [
    ...(stories ?? []).map(caseOfStory),
    ...(failures.length > 0 ? failures.map(caseOfFailure) : [whole]),
    ...(requireProbes ? [{ name: 'every probe is reached', problem: probesProblem }] : []),
    ...skippedCases(result, result.worstCases),
  ];
  writeJunit(flags.junit, 'fuzz', cases);

  const hasFailed = cases.some(({ problem }) => problem?.kind === 'failure');
  const status = hasFailed ? EXIT.failed : isCutShort ? EXIT.incomplete : EXIT.held;
  const regressed = stories?.filter((story) => !story.ok) ?? [];
  const regressions = stories && {
    passed: stories.length - regressed.length,
    failed: regressed.length,
    results: stories,
  };
  const colors = paletteOf(flags);
  // A campaign that a failure cut short says nothing of what cannot be reached, or made.
  const hasEndedEarly = result.stopped === 'failure';
  const neverMade = hasEndedEarly ? [] : neverMadeIn(result);
  const rows = [
    ...worstRows(result.worstCases, !isCutShort),
    ...figuresOf(result),
    ...(neverMade.length > 0 ? labelled('never made', [`${neverMade.join(', ')}: no run gave the chance`]) : []),
    ...probeRows(result.probes, hasEndedEarly ? 'none' : requireProbes || flags.probes ? 'all' : 'a few'),
    ...(result.campaign.scenario !== null && result.runs > 0 ? labelled('story', [PLAYED_AS_WRITTEN]) : []),
    ...(regressions ? [['saved stories', savedWords(regressions)]] : []),
  ];
  const otherFaults = [regressed.length > 0 && 'a saved story failed', lacksProbes && 'a probe was never reached'];
  const verdict =
    verdictOf(result, otherFaults.filter(Boolean).join(' and '), colors) + provisos(result, result.worstCases);
  conclude(flags, status, { ...result, ok: status === EXIT.held, unreached, neverMade, requireProbes, regressions }, [
    [verdict, ...columns(rows), ...(stories ?? []).flatMap(noteLines)].join('\n'),
    result.outcomes ? outcomeWords(result, result.outcomes, circumstances, colors) : '',
    flags.probes ? probeTable(result.probes, result.probeSeeds) : '',
    ...[...regressed, ...failures, ...result.worstCases].map(({ report }) => report),
  ]);
}

function savedWords({ passed, failed }: Readonly<Record<'passed' | 'failed', number>>): string {
  return passed + failed === 0 ? 'none was played: the folder is empty' : `${passed} passed, ${failed} failed`;
}

function rangeOf({ runs, seed, shards = 1, stopped }: Result): string {
  if (runs === 0) return 'no runs';
  // Shards that were cut short leave gaps between their seeds.
  const hasGaps = shards > 1 && (stopped === 'time' || stopped === 'interrupted');
  const range = hasGaps ? `from seed ${seed}` : `seeds ${seed} to ${seed + runs - 1}`;
  return `${count(runs, 'run')}, ${runs === 1 ? `seed ${seed}` : range}`;
}

function verdictOf(result: Result, otherFault: string, { red, green, yellow }: Colors): string {
  const { stopped, runs, violations, campaign } = result;
  if (runs === 0 && stopped === 'failure') return `${red('✗')} The story fails as it is written, so no run was played.`;
  const broken = Object.entries(violations).map(([name, runs]) => `${printable(name)} in ${count(runs, 'run')}`);
  const isOutOfTime = stopped === 'time' && campaign.runs !== null;
  const opening = `${stopped === 'interrupted' ? 'Interrupted after ' : isOutOfTime ? 'Time ran out after ' : ''}${rangeOf(result)}`;
  if (broken.length > 0) return `${red('✗')} ${opening}: broke ${broken.join(', ')}.`;
  if (otherFault) return `${red('✗')} ${opening}: no violation, but ${otherFault}.`;
  if (stopped === 'interrupted')
    return `${yellow('?')} ${opening}: no violation so far, but the campaign is incomplete.`;
  const judged = campaign.breaking === null ? '' : ` of the promises that should survive ${campaign.breaking}`;
  return `${green('✓')} ${opening}: no violation${judged}. The result is sampled, not exhaustive.`;
}

function figuresOf(result: Result): string[][] {
  const { runs, events, seconds, simulatedMs, digest, repeated, workers, shard, shards, campaign } = result;
  const speed = `${figure(runs / seconds)} runs/s, ${figure(events / seconds)} events/s`;
  const time = `${inSeconds(seconds)}, up to ${count(workers, 'worker')}`;
  if (runs === 0) return [];
  return [
    ...(shard.of > 1 ? [['shard', `${shard.index}/${shard.of} of the campaign with seed ${campaign.seed}`]] : []),
    ...(shards === undefined ? [] : [['merged', count(shards, 'shard')]]),
    ...(campaign.mutant === null ? [] : [['mutant', campaign.mutant]]),
    ...(campaign.breaking === null
      ? []
      : [['breaking', campaign.breaking], ...labelled('not judged', [FORFEITS[campaign.breaking].join(', ')])]),
    ...(campaign.stack === null
      ? []
      : [['stack', `${campaign.stack}: the shipped runtime, with the adapter and the store`]]),
    ...labelled('only', campaign.only === null ? [] : [campaign.only.replaceAll(',', ', ')]),
    ...labelled('longest', campaign.longest === null ? [] : [`${campaign.longest}, of each crash, pause and outage`]),
    ['played', `${count(events, 'event')}, ${(simulatedMs / DAY).toFixed(1)} days of simulated time`],
    runs < FEWEST_TIMED_RUNS ? ['time', time] : ['speed', `${speed} (${time})`],
    ['digest', `${digest} (${count(repeated, 'run')} played twice and compared)`],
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
      .sort(([one], [other]) => one.localeCompare(other, 'en'))
      .map(([name, { seed }], index) => [index === 0 ? kind : '', name, `seed ${seed}`]),
  );
  const next = circumstances && `  To see a run, put its seed in: ${replayCommand(result.seed, circumstances)}`;
  return [
    bold('How runs can end'),
    ...columns(rows),
    '',
    ...(next ? [next] : []),
    '  The fuzzer disturbs far more densely than a cluster does. For how likely each is, use: dispatch-sim forecast',
  ].join('\n');
}
