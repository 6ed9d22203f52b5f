#!/usr/bin/env node
import type { Argv } from 'yargs';
import { STATES } from '../core/record/job.js';
import { parseDuration } from '../text/duration.js';
import { toggle, valued } from '../text/flags.js';
import { runProgram } from '../text/program.js';
import { FORCE, SUBMIT_FLAGS } from './submit/flags.js';
import { splitWords } from './submit/words.js';

// Each command's code is loaded when it runs, so that none pays for another's libraries.
const observe = () => import('./commands/observe.js');
const operate = () => import('./commands/operate.js');
const submit = () => import('./commands/submit.js');

const JOB = "A job's id, or Slurm's id of one of its submissions";

function poll(describe: string) {
  return valued('poll', describe, (given) => {
    const duration = parseDuration(given);
    if (duration === 0) throw new Error('must be above 0');
    return duration;
  });
}

function onJobs<Options>(parser: Argv<Options>) {
  return parser.positional('jobs', { type: 'string', array: true, demandOption: true, describe: JOB });
}

function onJob<Options>(parser: Argv<Options>) {
  return parser.positional('job', { type: 'string', demandOption: true, describe: JOB });
}

const AUTHORSHIP = {
  by: valued('by', 'Who does it, for the record [default: your user name]', String),
  'operation-id': valued('operation-id', 'Give a retry the same id, and the operation is applied at most once', String),
};

function asOperation<Options>(parser: Argv<Options>) {
  return onJob(parser).options(AUTHORSHIP);
}

function asView<Options>(parser: Argv<Options>) {
  return onJob(parser).options({ 'object-only': toggle('Ask Slurm alone, with no store') });
}

const { words, ...passedOn } = splitWords(process.argv.slice(2));

const define = (parser: Argv) =>
  parser
    .usage('$0 <command>\n\nRuns batch jobs on Slurm, one copy at a time, and recovers them as their plans say.')
    .options({
      store: valued('store', 'The SQLite file of records [default: $DISPATCH_STORE, or ~/.dispatch/jobs.db]', String),
      json: toggle('Print JSON, one value to a line'),
    })
    .command(
      'submit [files..]',
      'Record batch scripts or job files, for a supervisor to run',
      (command) =>
        command
          .usage("$0 submit [options] [sbatch's options] <files..> [-- the script's arguments]")
          .positional('files', { type: 'string', array: true, describe: 'Batch scripts or job files' })
          .options(SUBMIT_FLAGS)
          .example('$0 submit --resubmit-on timeout -p gpu train.sbatch -- --lr 0.1', ''),
      async (flags) => (await submit()).submit({ ...flags, ...passedOn }),
    )
    .command(
      'rerun <jobs..>',
      "Run settled jobs again, with this shell's environment",
      (command) => onJobs(command).options({ force: FORCE }),
      async (flags) => (await submit()).rerun(flags),
    )
    .command(
      'supervise [jobs..]',
      'Supervise these jobs until they settle, or else every unsettled job and each new one',
      (command) =>
        command.positional('jobs', { type: 'string', array: true, describe: JOB }).options({
          'until-settled': toggle('Exit once every job has settled'),
          poll: poll('How often to look at each job [default: 10s]'),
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
      (command) => asView(command).options({ poll: poll('How often to look [default: 10s]') }),
      async (flags) => (await observe()).watch(flags),
    )
    .command(
      'wait <jobs..>',
      'Wait for jobs to end, and exit with 0 only if all have succeeded',
      (command) => onJobs(command).options({ poll: poll('How often to look [default: 1s]') }),
      async (flags) => (await import('./commands/wait.js')).wait(flags),
    )
    .command(
      'logs <job>',
      "Print the output of all of a job's submissions",
      (command) =>
        onJob(command).options({
          follow: { ...toggle('Go on printing until the job ends'), alias: 'f' },
          poll: poll('How often to look [default: 1s]'),
        }),
      async (flags) => (await import('./commands/logs.js')).logs(flags),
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
      'conclude <job> <outcome>',
      'State how a job ended that is held as lost',
      (command) =>
        asOperation(command).positional('outcome', { choices: ['succeeded', 'failed'] as const, demandOption: true }),
      async (flags) => (await operate()).change('conclude', flags),
    )
    .command(
      'abandon <job>',
      'Close a submission whose object never appeared',
      (command) => asOperation(command),
      async (flags) => (await operate()).change('abandon', flags),
    )
    .command(
      'cancel <jobs..>',
      'Cancel jobs for good, and stop their objects',
      (command) => onJobs(command).options(AUTHORSHIP),
      async (flags) => (await operate()).cancel(flags),
    )
    .command(
      'emergency-stop <job>',
      "Stop a job's objects with no store; nothing is recorded",
      (command) => onJob(command),
      async (flags) => (await operate()).emergencyStop(flags),
    );

await runProgram('dispatch', define, words);
