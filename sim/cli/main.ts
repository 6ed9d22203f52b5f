#!/usr/bin/env node
import { DispatchError, messageOf } from '../../src/core/errors.js';
import { unknownWord } from '../../src/core/words.js';
import { InputError } from '../../src/text/error.js';
import { toggle, valued } from '../../src/text/flags.js';
import { printableJson } from '../../src/text/printable.js';
import { runProgram, UsageError } from '../../src/text/program.js';
import { truthOf } from '../../src/text/truth.js';
import { MOST_SUPERVISORS } from '../world/settings.js';
import { BOUNDS, bytes, SHARED, SPREAD, timeLimit, whole, words } from './flags.js';
import { demandVerdict, exitOnceWritten, print, reserveOutput } from './process.js';

const COMMANDS = ['run', 'fuzz', 'merge', 'replay', 'check', 'forecast', 'mutants', 'init', 'audit'];
const { mutant, stack, breaking, setup, junit, html, out, workers, set } = SHARED;
const wantsJson = process.argv.some(
  (word) => word === '--json' || (word.startsWith('--json=') && truthOf(word.slice(7))),
);

/**
 * A command's code is loaded when it runs, so that none pays for another's libraries. Exit status 1 is kept for
 * violations, so whatever stops a command from giving a verdict ends with 2.
 */
function lazily<Flags>(load: () => Promise<(flags: Flags) => Promise<void> | void>): (flags: Flags) => Promise<void> {
  return async (flags) => {
    demandVerdict();
    try {
      await (await load())(flags);
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new UsageError(`${error instanceof DispatchError ? '' : 'unexpected error: '}${messageOf(error)}`);
    }
  };
}

await runProgram('dispatch-sim', (parser) =>
  parser
    .usage('$0 <command>\n\nTests the supervisor core in a simulated cluster: by story, by seed and exhaustively.')
    .epilogue('Exit status: 0 all held, 1 a violation or unmet expectation, 2 bad input, 3 cut short.')
    .options({ json: toggle('Print one JSON object') })
    .middleware(({ json }) => {
      if (json) reserveOutput();
    })
    .fail((message: string | null, error) => {
      const [command = ''] = process.argv.slice(2).filter((word) => !word.startsWith('--json'));
      const isUnknown = /^[^-]/.test(command) && !COMMANDS.includes(command);
      const cause = isUnknown ? unknownWord('command', command, COMMANDS) : (message ?? messageOf(error));
      if (wantsJson) print(printableJson({ error: cause }));
      if (isUnknown) throw new UsageError(cause);
    })
    .command(
      'run [paths..]',
      'Play scenario files',
      (command) =>
        command
          .positional('paths', {
            type: 'string',
            array: true,
            describe: 'Files or folders [default: ./scenarios, or else the shipped tour]',
          })
          .options({ mutant, stack, setup, junit, watch: toggle('Play them again at each change') }),
      lazily(async () => (await import('./commands/run.js')).run),
    )
    .command(
      'fuzz [scenario]',
      'Play random runs, each from its own seed',
      (command) =>
        command.positional('scenario', { type: 'string', describe: 'A story that every run starts with' }).options({
          seed: valued('seed', "The first run's seed; run i has this plus i [default: random]", whole(0)),
          runs: valued('runs', 'How many runs, over all shards [default: 100000, without --time]', whole(1)),
          time: valued('time', 'Stop after this long, as in 30s', timeLimit),
          ...{ workers, mutant, stack, breaking, setup, out, junit },
          'keep-going': toggle('Go on after a failure'),
          regressions: valued('regressions', 'A folder of saved failures to play first', String),
          ...BOUNDS,
          probes: toggle('List every probe, with its count and a seed that reaches it'),
          'require-probes': toggle('Fail if a probe is never reached'),
          outcomes: toggle('List the final states, causes and escalations, with a seed for each'),
          ...SPREAD,
        }),
      lazily(async () => (await import('./commands/fuzz.js')).fuzzCommand),
    )
    .command(
      'merge <files..>',
      'Add up the JSON of the shards of fuzz or check',
      (command) =>
        command
          .positional('files', { type: 'string', array: true, demandOption: true, describe: 'One for each shard' })
          .options({
            junit,
            'require-probes': toggle('Fail if no shard reached a probe'),
            probes: toggle('List every probe'),
          }),
      lazily(async () => (await import('./commands/merge.js')).merge),
    )
    .command(
      'replay <source>',
      'Show one run, of a seed or a scenario file',
      (command) =>
        command.positional('source', { type: 'string', demandOption: true, describe: 'A seed or a file' }).options({
          ...{ mutant, stack, breaking, setup, html },
          scenario: valued('scenario', 'The story that the seed went on from, in fuzz <scenario>', String),
          ...BOUNDS,
          forecast: {
            ...valued('forecast', 'The plan of which the seed is a run, in forecast <file>', String),
            conflicts: ['scenario', 'stack', 'breaking', 'only', 'longest'],
          },
          set: { ...set, implies: 'forecast' },
          verbose: toggle('Show every event'),
          at: valued('at', 'Show how things stood at an event (#12) or a time (1m30s, 01:30.0)', String),
        }),
      lazily(async () => (await import('./commands/replay.js')).replay),
    )
    .command(
      'check [scenario]',
      'Explore every run with at most K disturbances',
      (command) =>
        command
          .positional('scenario', { type: 'string', describe: 'Explore the continuations of this story' })
          .options({
            disturbances: valued('disturbances', 'The bound K [default: 2]', whole(0, 100)),
            delays: valued('delays', 'Which lengths to try: sample, multiples or all [default: sample]', String),
            ...BOUNDS,
            reach: valued('reach', "Ask whether this can happen, as in '{ state: failed }'", String),
            probes: toggle('Count how often each probe is reached'),
            configurations: words('configurations', 'Only these jobs and worlds, as the verdict names them'),
            supervisors: valued('supervisors', 'How many supervise the job [default: 2]', whole(1, MOST_SUPERVISORS)),
            time: valued('time', 'Give up after this long, as in 10m', timeLimit),
            memory: valued('memory', 'Give up at this size of the visited set, as in 4GB', bytes),
            with: words('with', 'Reductions to keep on although there are claims or a setup, with commas between'),
            without: words('without', 'Reductions to switch off, with commas between'),
            ...{ workers, mutant, setup, out, junit },
            ...SPREAD,
          }),
      lazily(async () => (await import('./commands/check.js')).check),
    )
    .command(
      'forecast <files..>',
      "Tell how a job will fare at a cluster's real rates, or compare plans",
      (command) =>
        command
          .positional('files', { type: 'string', array: true, demandOption: true, describe: 'Forecasts or job files' })
          .options({
            seed: valued('seed', "The first run's seed; run i has this plus i [default: random]", whole(0)),
            runs: valued('runs', 'How many runs of each plan [default: 1000]', whole(1)),
            html: { ...html, describe: 'Write the plots to this file, as one page' },
            ...{ set, workers, mutant, setup },
          }),
      lazily(async () => (await import('./commands/forecast.js')).forecastCommand),
    )
    .command(
      'mutants [names..]',
      'Show how soon the harness catches each named mistake',
      (command) =>
        command.positional('names', { type: 'string', array: true, describe: 'Mutants [default: all]' }).options({
          seed: valued('seed', 'The first seed [default: 1]', whole(0)),
          runs: valued('runs', 'Runs after which a mutant has survived [default: 200000]', whole(1)),
          trials: valued('trials', 'Give the median over this many ranges of seeds [default: 1]', whole(1, 10_000)),
          'smallest-k': toggle('Add the fewest disturbances with which check kills each'),
          disturbances: valued('disturbances', 'How deep --smallest-k looks [default: 3]', whole(0, 100)),
          'harm-runs': valued(
            'harm-runs',
            'Runs in which the harms alone may catch it; 0 for none [default: 5000]',
            whole(0),
          ),
          ...{ workers, setup },
        }),
      lazily(async () => (await import('./commands/mutants.js')).mutants),
    )
    .command(
      'init [folder]',
      'Write a starter scenario, and the schema for editors',
      (command) => command.positional('folder', { type: 'string', default: 'scenarios', describe: 'Where to write' }),
      lazily(async () => (await import('./commands/init.js')).init),
    )
    .command(
      'audit [jobs..]',
      "Check real jobs' records against the invariants",
      (command) =>
        command.positional('jobs', { type: 'string', array: true, describe: 'Job ids [default: all]' }).options({
          store: valued('store', 'The SQLite file [default: $DISPATCH_STORE, or ~/.dispatch/jobs.db]', String),
          html,
        }),
      lazily(async () => (await import('./commands/audit.js')).auditCommand),
    ),
);
await exitOnceWritten();
