import { availableParallelism } from 'node:os';
import { DispatchError } from '../../../src/core/errors.js';
import { UsageError } from '../../../src/text/program.js';
import { MUTANTS } from '../../drivers/mutants/index.js';
import { urlOf } from '../../drivers/setup/load.js';
import { createHarness, waiversOf, waiverWords } from '../../drivers/setup/setup.js';
import { DRIFT } from '../../engine/model.js';
import { columns } from '../../report/layout.js';
import { count } from '../../report/words/record.js';
import { fuzzUntilKilled, type Score } from '../../search/campaign/scoreboard.js';
import { type CoreFlags, coreOf, mutantNamed } from '../core.js';
import { conclude, EXIT, figure, inSeconds, paletteOf } from '../output.js';
import { withProgress } from '../progress.js';

interface MutantsFlags extends CoreFlags {
  readonly names?: readonly string[] | undefined;
  readonly seed?: number | undefined;
  readonly runs?: number | undefined;
  readonly trials?: number | undefined;
  readonly workers?: number | undefined;
  readonly harmRuns?: number | undefined;
  readonly smallestK?: boolean | undefined;
  readonly disturbances?: number | undefined;
}

interface Entry extends Score {
  readonly mistake: string | undefined;
  /** What catches it when the guards are left out: null if nothing does, within the runs allowed. */
  readonly harm?: string | null | undefined;
  /** Null if the checker finds nothing within its bound. */
  readonly smallestK?: number | null | undefined;
}

export async function mutants(flags: MutantsFlags): Promise<void> {
  const { seed = 1, runs = 200_000, trials = 1, workers = availableParallelism(), disturbances = 3 } = flags;
  const { harmRuns = 5000 } = flags;
  if (flags.disturbances !== undefined && !flags.smallestK)
    throw new UsageError('--disturbances goes with --smallest-k');
  const asked = flags.names?.length ? [...new Set(flags.names.map(mutantNamed))] : Object.keys(MUTANTS);
  const { setup } = await coreOf(flags, { playsStacks: false });
  // A mutant that was named, and would take the place of the setup's next, is refused before any is tried.
  if (flags.names?.length) for (const mutant of asked) createHarness({ setup, mutant });
  const inapplicable = asked.filter((name) => setup?.next && MUTANTS[name]?.replacesNext);
  const names = asked.filter((name) => !inapplicable.includes(name));
  const setupUrl = flags.setup === undefined ? undefined : urlOf(flags.setup);
  const started = performance.now();
  const entries: Entry[] = [];
  await withProgress(async (show, signal) => {
    const fewestDisturbances = async (mutant: string) => {
      const { explore } = await import('../../search/check/explore.js');
      const { failure, stopped } = await explore({
        disturbances,
        mutant,
        workers,
        signal,
        setupModule: setupUrl?.href,
      });
      if (stopped === 'memory')
        throw new DispatchError(`the search for ${mutant} ran out of memory; lower --disturbances`);
      return failure ? failure.moves.filter((move) => move !== DRIFT).length : null;
    };
    for (const name of names) {
      show(entries.length / names.length, name);
      const options = { seed, runs, trials, workers, setup, setupUrl, signal };
      const score = await fuzzUntilKilled(name, options);
      const ofHarms = { ...options, runs: harmRuns, trials: 1, harmsAlone: true };
      const harm = harmRuns > 0 ? (await fuzzUntilKilled(name, ofHarms)).invariant : undefined;
      const smallestK = flags.smallestK ? await fewestDisturbances(name) : undefined;
      if (signal.aborted) return;
      entries.push({ ...score, mistake: MUTANTS[name]?.mistake, harm, smallestK });
    }
  });

  const seconds = (performance.now() - started) / 1000;
  const survivors = entries.filter(({ killed }) => !killed).map(({ name }) => name);
  const untried = names.length - entries.length;
  const { red, green, yellow } = paletteOf(flags);
  const heading = [
    'mutant',
    'killed by',
    trials > 1 ? 'median runs' : 'runs',
    'seed',
    'time',
    ...(harmRuns > 0 ? ['harms alone'] : []),
  ];
  const rows = entries.map((entry) => [
    ...[entry.name, entry.invariant ?? 'SURVIVED', figure(entry.runs), `${entry.seed ?? ''}`, inSeconds(entry.seconds)],
    ...(harmRuns > 0 ? [entry.harm ?? 'not caught'] : []),
    ...(flags.smallestK ? [`${entry.smallestK ?? `above ${disturbances}`}`] : []),
  ]);
  const status = survivors.length > 0 ? EXIT.failed : entries.length < asked.length ? EXIT.incomplete : EXIT.held;
  const verdict = [
    `${status === EXIT.held ? green('✓') : status === EXIT.failed ? red('✗') : yellow('?')} ${entries.length - survivors.length} of ${count(asked.length, 'mutant')}`,
    `killed in ${inSeconds(seconds)}.`,
    survivors.length > 0 ? `Alive after ${count(runs, 'run')}: ${survivors.join(', ')}.` : '',
    harmRuns > 0
      ? `The harms alone catch ${entries.filter(({ harm }) => harm).length} within ${count(harmRuns, 'run')}.`
      : '',
    untried > 0 ? `Interrupted with ${untried} not tried.` : '',
    inapplicable.length > 0 ? `Not applied, as each would replace the setup's next: ${inapplicable.join(', ')}.` : '',
  ];
  conclude(flags, status, { seed, trials, seconds, untried, inapplicable, mutants: entries, ...waiversOf(setup) }, [
    waiverWords(waiversOf(setup)).join('\n'),
    columns([[...heading, ...(flags.smallestK ? ['smallest K'] : [])], ...rows]).join('\n'),
    `${verdict.filter(Boolean).join(' ')}\n  To see a kill: dispatch-sim replay <seed> --mutant <mutant>`,
  ]);
}
