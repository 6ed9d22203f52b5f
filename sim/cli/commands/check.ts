import { printable } from '../../../src/cli/text.js';
import { DispatchError } from '../../../src/errors.js';
import { SECOND } from '../../../src/time.js';
import type { KeepOptions, KeptFailure } from '../../campaign/keep.js';
import { urlOf } from '../../campaign/load-setup.js';
import type { Progress, Stop } from '../../check/model.js';
import { type Exploration, explore } from '../../explore/explore.js';
import { type Colors, columns } from '../../report/layout.js';
import { count } from '../../report/words/record.js';
import { type CoreFlags, coreOf, startOf } from '../core.js';
import { caseOfFailure, type TestCase, writeJunit } from '../junit.js';
import { conclude, EXIT, figure, inSeconds, labelled, paletteOf, writeOutput } from '../output.js';
import { attended } from '../progress.js';

interface CheckFlags extends CoreFlags {
  readonly scenario?: string | undefined;
  readonly disturbances?: number | undefined;
  readonly only?: string[] | undefined;
  readonly configurations?: string[] | undefined;
  readonly without?: string[] | undefined;
  readonly supervisors?: number | undefined;
  readonly workers?: number | undefined;
  readonly time?: number | undefined;
  readonly memory?: number | undefined;
  readonly out: string;
  readonly junit?: string | undefined;
}

const DEFAULT_DISTURBANCES = 2;
const STOPPED_BY: Record<Stop, string> = { time: 'The time limit', memory: 'The memory limit', interrupted: 'Ctrl-C' };

export async function check(flags: CheckFlags): Promise<void> {
  const { disturbances = DEFAULT_DISTURBANCES, only, without, supervisors, workers, time, memory, out } = flags;
  const core = await coreOf(flags);
  const { from, mutant } = await startOf(flags.scenario, core);
  writeOutput(flags.junit);
  const result = await attended((show, signal) =>
    explore({
      ...{ disturbances, only, without, supervisors, workers, mutant, from, signal },
      configurations: flags.configurations,
      timeLimit: time && time / SECOND,
      memoryLimit: memory,
      setupModule: flags.setup && urlOf(flags.setup).href,
      onProgress: (progress) => show(progress.fraction, progressWords(progress)),
    }),
  );
  const failures = result.failure ? [await keep(result, { ...core, mutant, out })] : [];
  const { complete, states, transitions, seconds, depth, levels, bytes, collisionOdds, coverage } = result;
  const figures = { complete, states, transitions, seconds, depth, levels, bytes, collisionOdds, coverage };
  const verdict = verdictOf(result, disturbances);
  const problem = complete ? undefined : ({ kind: 'error', message: verdict, report: verdict } as const);
  const whole: TestCase = { name: `at most ${count(disturbances, 'disturbance')}`, seconds, problem };
  writeJunit(flags.junit, 'check', failures.length > 0 ? failures.map(caseOfFailure) : [whole]);
  const status = result.failure ? EXIT.failed : complete ? EXIT.held : EXIT.incomplete;
  conclude(flags, status, { ...figures, disturbances, stopped: result.stopped ?? null, failures }, [
    [`${signOf(result, paletteOf(flags))} ${verdict}`, ...columns(rowsOf(result))].join('\n'),
    ...failures.map(({ report }) => report),
  ]);
}

async function keep({ counterexample, failure }: Exploration, options: KeepOptions): Promise<KeptFailure> {
  const { keepStory } = await import('../../campaign/keep.js');
  const kept = counterexample && keepStory(counterexample, {}, options);
  if (kept) return kept;
  throw new DispatchError(printable(`check found a failure that does not repeat: ${JSON.stringify(failure)}`));
}

function progressWords({ depth, states, seconds }: Progress): string {
  return `K = ${depth + 1}: ${figure(states)} states, ${figure(states / seconds)}/s`;
}

function signOf({ failure, complete }: Exploration, { red, green, yellow }: Colors): string {
  return failure ? red('✗') : complete ? green('✓') : yellow('?');
}

function verdictOf({ failure, complete, stopped, depth }: Exploration, disturbances: number): string {
  const clean = (bound: number) => `no run with at most ${count(bound, 'disturbance')} breaks an invariant`;
  const sofar = depth < 0 ? 'no depth was completed' : `depth ${depth} was completed: ${clean(depth)}`;
  if (failure) return `An invariant breaks, and ${sofar}.`;
  if (complete) return `Complete: ${clean(disturbances)}. The result is exhaustive within these bounds.`;
  return `Incomplete. ${stopped ? STOPPED_BY[stopped] : 'A limit'} ended the search, and ${sofar}.`;
}

function rowsOf({ states, transitions, seconds, collisionOdds, coverage }: Exploration): string[][] {
  return [
    ...Object.entries({ ...coverage, disturbances: coverage.disturbances.join(', ') }).flatMap(([name, words]) =>
      labelled(name, [words].flat()),
    ),
    ['explored', `${count(states, 'state')} and ${count(transitions, 'transition')} in ${inSeconds(seconds)}`],
    ['collision odds', `${collisionOdds.toExponential(1)} that two states shared a fingerprint, and one was missed`],
  ];
}
