import { printable } from '../../../src/text/printable.js';
import { UsageError } from '../../../src/text/program.js';
import type { WorldOptions } from '../../drivers/machines/create.js';
import { createHarness, waiverWords } from '../../drivers/setup/setup.js';
import { playing } from '../../drivers/worlds.js';
import { replayCommand } from '../../report/commands.js';
import { inJobAtFault } from '../../report/marks.js';
import { type ReportOptions, reportEvents, reportFailure, reportMoment, reportStory } from '../../report/terminal.js';
import { type Bounds, checkedBounds } from '../../search/bounds.js';
import { BatchPlayer } from '../../search/campaign/batch.js';
import { catchingHangs } from '../../search/campaign/hangs.js';
import { checkBreaking } from '../../search/campaign/seeds.js';
import type { StoryOptions } from '../../search/campaign/stories.js';
import { narrowingOf } from '../../search/fuzz/narrowing.js';
import { runSeed } from '../../search/fuzz/seed.js';
import { failureOf, Run, withTrace } from '../../story/simulate.js';
import type { Breach } from '../../world/settings.js';
import { type CoreFlags, coreOf, readStory, startOf } from '../core.js';
import { conclude, EXIT, writeOutput } from '../output.js';

interface ReplayFlags extends CoreFlags, Bounds {
  readonly source: string;
  readonly scenario?: string | undefined;
  readonly forecast?: string | undefined;
  readonly set?: readonly string[] | undefined;
  readonly breaking?: Breach | undefined;
  readonly html?: string | undefined;
  readonly verbose?: boolean | undefined;
  readonly at?: string | undefined;
}

interface Played {
  readonly run: Run;
  readonly details: ReportOptions;
  readonly epilogue?: string;
}

export async function replay(flags: ReplayFlags): Promise<void> {
  const core = await coreOf(flags, { playsStacks: flags.forecast === undefined });
  const { run, details: own, epilogue = '' } = await (/^\d+$/.test(flags.source) ? playSeed : playFile)(flags, core);
  // With the page written, there is no next command.
  const details = { ...own, color: core.color, ...(flags.html === undefined ? {} : { replayCommand: '' }) };
  const moment = flags.at === undefined ? undefined : reportMoment(run, flags.at, details);
  if (flags.html !== undefined) {
    const { timelinePage } = await import('../../report/page.js');
    const { name = own.file ?? 'A fuzz run', about } = own.scenario ?? {};
    writeOutput(flags.html, timelinePage(run, { ...own, title: name, about }));
  }
  const { ok, digest, events, simulatedMs, violation = null, failures, remarks, worstCases, waived, replaced } = run;
  const log = flags.verbose ? reportEvents(run, details) : undefined;
  conclude(
    flags,
    ok ? EXIT.held : EXIT.failed,
    { ok, digest, events, simulatedMs, violation, failures, remarks, worstCases, waived, replaced, log, moment },
    [
      log ?? '',
      (ok ? reportStory : reportFailure)(run, details),
      epilogue,
      waiverWords(run).join('\n'),
      moment ?? '',
      flags.html === undefined ? '' : `The timeline is in ${printable(flags.html)}`,
    ],
  );
}

async function playSeed(flags: ReplayFlags, core: StoryOptions): Promise<Played> {
  const { source, scenario, breaking } = flags;
  const bounds = checkedBounds(flags);
  const seed = Number(source);
  if (!Number.isSafeInteger(seed)) throw new UsageError(`a seed is at most ${Number.MAX_SAFE_INTEGER}, not ${source}`);
  if (flags.forecast !== undefined)
    return (await import('../forecast-run.js')).replayForecast(seed, flags.forecast, flags.set, core);
  const { from, fromLines, mutant } = await startOf(scenario, core);
  const harness = createHarness({ setup: core.setup, mutant });
  const stack = core.stack ?? from?.world?.stack;
  checkBreaking(breaking, from !== undefined || stack !== undefined);
  const origin = stack
    ? undefined
    : new BatchPlayer({ seed, mutant, from, breaking, ...bounds, probes: false }, core.setup).originOf(seed);
  const play = (how: WorldOptions) =>
    catchingHangs(harness, () =>
      runSeed(seed, harness, { ...how, from, origin, stack, breaking, sieve: narrowingOf(bounds) }),
    );
  const run = await playing(stack, () => withTrace(play));
  return {
    run,
    details: {
      seed,
      file: scenario,
      lines: fromLines,
      replayCommand: replayCommand(seed, { ...core, ...bounds, breaking, fromFile: scenario }),
    },
  };
}

async function playFile(
  { source: file, scenario: from, forecast, breaking, only, longest }: ReplayFlags,
  core: StoryOptions,
): Promise<Played> {
  checkBreaking(breaking, true);
  if (from !== undefined) throw new UsageError('--scenario goes with a seed, not with a file');
  if (forecast !== undefined) throw new UsageError('--forecast goes with a seed, not with a file');
  if (only || longest) throw new UsageError('--only and --longest go with a seed, not with a file');
  const { scenario, lines } = await readStory(file, core);
  const { traceStory } = await import('../../search/campaign/stories.js');
  const played = await playing(scenario.world?.stack, () => traceStory(scenario, core.setup));
  const run = inJobAtFault(showingViolation(played));
  return { run, details: { scenario, file, lines, replayCommand: replayCommand(file, core) } };
}

/** `run` passes a story that breaks what it says that it breaks. A replay is there to show the violation. */
function showingViolation(run: Run): Run {
  const { world, violation, failures } = run;
  if (!violation || failures.some(({ kind }) => kind === 'violation')) return run;
  return new Run(world, violation, [...failures, failureOf(violation)]);
}
