import { UsageError } from '../../../src/cli/program.js';
import { printable } from '../../../src/cli/text.js';
import { replayCommand } from '../../campaign/commands.js';
import { catchingHangs } from '../../campaign/hangs.js';
import type { StoryOptions } from '../../campaign/stories.js';
import { runSeed } from '../../fuzz/seed.js';
import { type ReportOptions, reportEvents, reportFailure, reportMoment, reportStory } from '../../report/terminal.js';
import { failureOf, Run } from '../../scenario/simulate.js';
import { createHarness } from '../../setup.js';
import { type CoreFlags, coreOf, readStory, startOf } from '../core.js';
import { conclude, EXIT, writeOutput } from '../output.js';

interface ReplayFlags extends CoreFlags {
  readonly source: string;
  readonly scenario?: string | undefined;
  readonly html?: string | undefined;
  readonly verbose?: boolean | undefined;
  readonly at?: string | undefined;
}

interface Played {
  readonly run: Run;
  readonly details: ReportOptions;
}

export async function replay(flags: ReplayFlags): Promise<void> {
  const core = await coreOf(flags);
  const { run, details: own } = await (/^\d+$/.test(flags.source) ? playSeed : playFile)(flags, core);
  // With the page written, there is no next command.
  const details = { ...own, color: core.color, ...(flags.html === undefined ? {} : { replayCommand: '' }) };
  const moment = flags.at === undefined ? undefined : reportMoment(run, flags.at, details);
  if (flags.html !== undefined) {
    const { timelinePage } = await import('../../report/page.js');
    const { name = own.file ?? 'A fuzz run', about } = own.scenario ?? {};
    writeOutput(flags.html, timelinePage(run, { ...own, title: name, about }));
  }
  const { ok, digest, events, simulatedMs, violation = null, failures } = run;
  const log = flags.verbose ? reportEvents(run, details) : undefined;
  conclude(flags, ok ? EXIT.held : EXIT.failed, { ok, digest, events, simulatedMs, violation, failures, log, moment }, [
    log ?? '',
    (ok ? reportStory : reportFailure)(run, details),
    moment ?? '',
    flags.html === undefined ? '' : `The timeline is in ${printable(flags.html)}`,
  ]);
}

async function playSeed({ source, scenario }: ReplayFlags, core: StoryOptions): Promise<Played> {
  const seed = Number(source);
  if (!Number.isSafeInteger(seed)) throw new UsageError(`a seed is at most ${Number.MAX_SAFE_INTEGER}, not ${source}`);
  const { from, mutant } = await startOf(scenario, core);
  const harness = createHarness({ setup: core.setup, mutant });
  const run = catchingHangs(harness, () => runSeed(seed, harness, { from, trace: true }));
  return { run, details: { seed, replayCommand: replayCommand(seed, { ...core, fromFile: scenario }) } };
}

async function playFile({ source: file, scenario: from }: ReplayFlags, core: StoryOptions): Promise<Played> {
  if (from !== undefined) throw new UsageError('--scenario goes with a seed, not with a file');
  const { scenario, lines } = await readStory(file, core);
  const { playStory } = await import('../../campaign/stories.js');
  const run = showingViolation(playStory(scenario, core.setup, true));
  return { run, details: { scenario, file, lines, replayCommand: replayCommand(file, core) } };
}

/** `run` passes a story that breaks what it says that it breaks. A replay is there to show the violation. */
function showingViolation(run: Run): Run {
  const { world, violation, failures } = run;
  if (!violation || failures.some(({ kind }) => kind === 'violation')) return run;
  return new Run(world, violation, [...failures, failureOf(violation)]);
}
