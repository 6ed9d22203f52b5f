import { printable } from '../../src/text/printable.js';
import type { Stop } from '../engine/model.js';
import { type Colors, columns } from '../report/layout.js';
import { count } from '../report/words/record.js';
import type { Coverage } from '../search/check/coverage.js';
import type { CheckReport } from '../search/check/merge.js';
import { REDUCTIONS } from '../search/check/scope.js';
import { isClaimName } from '../story/claims.js';
import { caseOfFailure, type TestCase, undecided, writeJunit } from './junit.js';
import { conclude, EXIT, inSeconds, labelled, type OutputFlags, paletteOf } from './output.js';
import { probeRows, probeTable, provisos, skippedCases, worstRows } from './verdict-parts.js';

const STOPPED_BY: Record<Stop, string> = { time: 'The time limit', memory: 'The memory limit', interrupted: 'Ctrl-C' };

export function concludeCheck(flags: OutputFlags & { readonly junit?: string | undefined }, report: CheckReport): void {
  const { complete, reached, failures, disturbances, seconds, coverage, worstCases, witness, probes } = report;
  const isAnswered = complete || reached === true;
  const verdict = verdictOf(report) + provisos(report, worstCases);
  const problem = isAnswered ? undefined : undecided(verdict);
  const whole: TestCase = {
    name: `at most ${count(disturbances, 'disturbance')}${reached === null ? '' : `: ${verdict}`}`,
    seconds,
    problem,
  };
  writeJunit(flags.junit, 'check', [
    ...(failures.length > 0 ? failures.map(caseOfFailure) : [whole]),
    ...skippedCases(report, worstCases),
  ]);
  const status = failures.length > 0 ? EXIT.failed : isAnswered ? EXIT.held : EXIT.incomplete;
  conclude(flags, status, report, [
    [
      `${signOf(report, paletteOf(flags))} ${printable(verdict)}`,
      ...(coverage ? columns(rowsOf(report, coverage)) : []),
    ].join('\n'),
    probes ? probeTable(probes) : '',
    ...[...failures, ...worstCases, witness].map((each) => each?.report ?? ''),
  ]);
}

function signOf({ failures, complete, reached }: CheckReport, { red, green, yellow }: Colors): string {
  return failures.length > 0 ? red('✗') : complete || reached ? green('✓') : yellow('?');
}

function verdictOf(report: CheckReport): string {
  const {
    failures,
    complete,
    stopped,
    depth,
    disturbances,
    coverage,
    shard,
    reached,
    campaign: { reach },
  } = report;
  if (!coverage) return 'The story fails as it is written, so nothing was searched.';
  const share = shard.of > 1 ? ` in shard ${shard.index}/${shard.of}` : '';
  const broken = `breaks an invariant${coverage.claims.length > 0 ? ' or a claim' : ''}`;
  const clean = (bound: number) =>
    `no run${share} with at most ${count(bound, 'disturbance')} ${reach ? `reaches ${reach}, or ` : ''}${broken}`;
  const sofar = depth < 0 ? 'no depth was completed' : `depth ${depth} was completed: ${clean(depth)}`;
  const proviso = coverage.assumed.length > 0 ? ', if what you promise with --with is true' : '';
  const unanswered = reach ? ' The question is not answered.' : '';
  if (reached) {
    const fewest = depth < 0 ? '' : `, and none${share} with fewer does${proviso}`;
    return `Yes: a run with ${count(depth + 1, 'disturbance')} reaches ${reach}${fewest}. The search ended there.`;
  }
  const what = failures.some(({ invariant }) => isClaimName(invariant)) ? 'A claim' : 'An invariant';
  if (failures.length > 0) return `${what} breaks, and ${sofar}.${unanswered}`;
  if (!complete)
    return `Incomplete. ${stopped ? STOPPED_BY[stopped] : 'A limit'} ended the search, and ${sofar}.${unanswered}`;
  if (share) return `This shard is complete: ${clean(disturbances)}. Merge every shard's JSON for the verdict.`;
  return `${reach ? 'No. ' : ''}Complete: ${clean(disturbances)}. The result is exhaustive within these bounds${proviso}.`;
}

function rowsOf(report: CheckReport, coverage: Coverage): string[][] {
  const { states, transitions, seconds, collisionOdds, shards, worstCases, complete, probes = {} } = report;
  return [
    ...worstRows(worstCases, complete),
    ...Object.entries({ ...coverage, disturbances: coverage.disturbances.join(', ') || 'none was made' }).flatMap(
      ([name, words]) => labelled(name, [words].flat()),
    ),
    ...(Object.keys(REDUCTIONS).length > coverage.reductions.length ? [['', 'the other reductions are off']] : []),
    ...probeRows(probes, complete ? 'all' : 'none'),
    ['explored', `${count(states, 'state')} and ${count(transitions, 'transition')} in ${inSeconds(seconds)}`],
    ...(shards
      ? [['merged', `${count(shards, 'shard')}; a state counts in each that met it, and the time is the longest`]]
      : []),
    ['collision odds', `${collisionOdds.toExponential(1)} that two states shared a fingerprint, and one was missed`],
  ];
}
