#!/usr/bin/env node
import type { Argv } from 'yargs';
import { parseDuration } from '../input/duration.js';
import { STATES } from '../record/job.js';
import { toggle, valued } from './flags.js';
import { runProgram } from './program.js';

// Each command's code is loaded when it runs, so that none pays for another's libraries.
const observe = () => import('./commands/observe.js');
const operate = () => import('./commands/operate.js');

function onJob<Options>(parser: Argv<Options>) {
  return parser.positional('job', { type: 'string', demandOption: true, describe: "The job's id" });
}

function asOperation<Options>(parser: Argv<Options>) {
  return onJob(parser).options({
    by: valued('by', 'Who does it, for the record [default: your user name]', String),
    'operation-id': valued(
      'operation-id',
      'Give a retry the same id, and the operation is applied at most once',
      String,
    ),
  });
}

function asView<Options>(parser: Argv<Options>) {
  return onJob(parser).options({ 'object-only': toggle('Ask Slurm alone, with no store') });
}

await runProgram('dispatch', (parser) =>
  parser
    .usage('$0 <command>\n\nRuns batch jobs on Slurm, one copy at a time, and recovers them as their plans say.')
    .options({
      store: valued('store', 'The SQLite file of records [default: $DISPATCH_STORE, or ~/.dispatch/jobs.db]', String),
      json: toggle('Print JSON, one value to a line'),
    })
    .command(
      'submit <files..>',
      'Record jobs, for a supervisor to run',
      (command) =>
        command.positional('files', { type: 'string', array: true, demandOption: true, describe: 'Job files' }),
      async (flags) => (await import('./commands/submit.js')).submit(flags),
    )
    .command(
      'supervise [jobs..]',
      'Supervise these jobs until they settle, or else every unsettled job and each new one',
      (command) =>
        command.positional('jobs', { type: 'string', array: true, describe: 'Job ids' }).options({
          'until-settled': toggle('Exit once every job has settled'),
          poll: valued('poll', 'How often to look at each job [default: 10s]', parseDuration),
          lease: valued(
            'lease',
            'How long after this supervisor dies another may take over [default: 1m]',
            parseDuration,
          ),
          'on-escalation': valued('on-escalation', 'A shell command to run for each escalation', String),
          'own-jobs-only': toggle("List only this user's jobs: cheaper for a large controller"),
        }),
      async (flags) => (await import('./commands/supervise.js')).supervise(flags),
    )
    .command(
      'status <job>',
      "Show a job's state, plan and history",
      (command) => asView(command),
      async (flags) => (await observe()).status(flags),
    )
    .command(
      'list',
      'List the unsettled jobs',
      (command) =>
        command.options({
          settled: { ...toggle('Add the settled jobs'), alias: 'all' },
          state: {
            type: 'string',
            array: true,
            requiresArg: true,
            choices: STATES,
            coerce: (states: string[]) => states.flatMap((state) => state.toLowerCase().split(',')),
            describe: 'Keep only these states',
          },
        }),
      async (flags) => (await observe()).list(flags),
    )
    .command(
      'watch <job>',
      "Print a job's transitions, up to its last",
      (command) => asView(command).options({ poll: valued('poll', 'How often to look [default: 10s]', parseDuration) }),
      async (flags) => (await observe()).watch(flags),
    )
    .command(
      'hold <job>',
      'Keep a job that is not running from starting',
      (command) =>
        asOperation(command).options({
          for: valued('for', 'When the hold becomes overdue, and escalates [default: 1h]', parseDuration),
          reason: valued('reason', 'Why, for the record', String),
        }),
      async (flags) => (await operate()).change('hold', flags),
    )
    .command(
      'release <job>',
      "End a person's hold",
      (command) => asOperation(command),
      async (flags) => (await operate()).change('release', flags),
    )
    .command(
      'requeue <job>',
      'Stop the running execution and queue the same object again',
      (command) => asOperation(command).options({ force: toggle('Do it even with a shared checkpoint') }),
      async (flags) => (await operate()).change('requeue', flags),
    )
    .command(
      'resubmit <job>',
      'End a recovery hold with a new submission',
      (command) => asOperation(command),
      async (flags) => (await operate()).change('resubmit', flags),
    )
    .command(
      'abandon <job>',
      'Close a submission whose object never appeared',
      (command) => asOperation(command),
      async (flags) => (await operate()).change('abandon', flags),
    )
    .command(
      'cancel <job>',
      'Cancel a job for good, and stop its objects',
      (command) => asOperation(command),
      async (flags) => (await operate()).cancel(flags),
    )
    .command(
      'emergency-stop <job>',
      "Stop a job's objects with no store; nothing is recorded",
      (command) => onJob(command),
      async (flags) => (await operate()).emergencyStop(flags),
    ),
);
