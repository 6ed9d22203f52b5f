import { availableParallelism } from 'node:os';
import { urlOf } from '../../campaign/load-setup.js';
import { hunt, type Score } from '../../campaign/scoreboard.js';
import { DRIFT } from '../../check/model.js';
import { MUTANTS } from '../../mutants/index.js';
import { columns } from '../../report/layout.js';
import { count } from '../../report/words/record.js';
import { type CoreFlags, coreOf, mutantNamed } from '../core.js';
import { conclude, EXIT, figure, inSeconds, paletteOf } from '../output.js';
import { attended } from '../progress.js';

interface MutantsFlags extends CoreFlags {
  readonly names?: readonly string[] | undefined;
  readonly seed?: number | undefined;
  readonly runs?: number | undefined;
  readonly trials?: number | undefined;
  readonly workers?: number | undefined;
  readonly smallestK?: boolean | undefined;
  readonly disturbances?: number | undefined;
}

/** `smallestK` is null if the checker finds nothing within its bound. */
type Entry = Score & { readonly mistake: string | undefined; readonly smallestK?: number | null | undefined };

export async function mutants(flags: MutantsFlags): Promise<void> {
  const { seed = 1, runs = 200_000, trials = 1, workers = availableParallelism(), disturbances = 3 } = flags;
  const names = flags.names?.length ? [...new Set(flags.names.map(mutantNamed))] : Object.keys(MUTANTS);
  const { setup } = await coreOf(flags);
  const setupUrl = flags.setup === undefined ? undefined : urlOf(flags.setup);
  const started = performance.now();
  const entries: Entry[] = [];
  await attended(async (show, signal) => {
    const fewestDisturbances = async (mutant: string) => {
      const { explore } = await import('../../explore/explore.js');
      const { failure } = await explore({ disturbances, mutant, workers, signal, setupModule: setupUrl?.href });
      return failure ? failure.moves.filter((move) => move !== DRIFT).length : null;
    };
    for (const name of names) {
      show(entries.length / names.length, name);
      const score = await hunt(name, { seed, runs, trials, workers, setup, setupUrl, signal });
      const smallestK = flags.smallestK ? await fewestDisturbances(name) : undefined;
      if (signal.aborted) return;
      entries.push({ ...score, mistake: MUTANTS[name]?.mistake, smallestK });
    }
  });

  const seconds = (performance.now() - started) / 1000;
  const survivors = entries.filter(({ killed }) => !killed).map(({ name }) => name);
  const untried = names.length - entries.length;
  const { red, green } = paletteOf(flags);
  const heading = ['mutant', 'killed by', trials > 1 ? 'median runs' : 'runs', 'seed', 'time'];
  const rows = entries.map((entry) => [
    ...[entry.name, entry.invariant ?? 'SURVIVED', figure(entry.runs), `${entry.seed ?? ''}`, inSeconds(entry.seconds)],
    ...(flags.smallestK ? [`${entry.smallestK ?? `above ${disturbances}`}`] : []),
  ]);
  const status = survivors.length > 0 ? EXIT.failed : untried > 0 ? EXIT.incomplete : EXIT.held;
  const verdict = [
    `${status === EXIT.held ? green('✓') : red('✗')} ${entries.length - survivors.length} of ${count(names.length, 'mutant')}`,
    `killed in ${inSeconds(seconds)}.`,
    survivors.length > 0 ? `Alive after ${count(runs, 'run')}: ${survivors.join(', ')}.` : '',
    untried > 0 ? `Interrupted with ${untried} not tried.` : '',
  ];
  conclude(flags, status, { seed, trials, seconds, untried, mutants: entries }, [
    columns([[...heading, ...(flags.smallestK ? ['smallest K'] : [])], ...rows]).join('\n'),
    `${verdict.filter(Boolean).join(' ')}\n  To see a kill: dispatch-sim replay <seed> --mutant <mutant>`,
  ]);
}
