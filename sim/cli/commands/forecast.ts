import { printable } from '../../../src/text/printable.js';
import { reportFailure } from '../../report/terminal.js';
import { randomSeed } from '../../search/campaign/seeds.js';
import type { StoryOptions } from '../../search/campaign/stories.js';
import type { Finding } from '../../search/campaign/tally.js';
import type { Forecast, ForecastOptions } from '../../search/forecast/forecast.js';
import { compare, DEFAULT_FORECAST_RUNS } from '../../search/forecast/forecast.js';
import { forecastPage } from '../../search/forecast/page.js';
import { readPlans } from '../../search/forecast/read.js';
import { type CoreFlags, coreOf } from '../core.js';
import { forecastBlocks } from '../forecast-report.js';
import { forecastReplayCommand, traceForecast } from '../forecast-run.js';
import { conclude, EXIT, figure, paletteOf, writeOutput } from '../output.js';
import { withProgress } from '../progress.js';

interface ForecastFlags extends CoreFlags, Pick<ForecastOptions, 'seed' | 'runs' | 'workers'> {
  readonly files: readonly string[];
  readonly set?: readonly string[] | undefined;
  readonly html?: string | undefined;
}

export async function forecastCommand(flags: ForecastFlags): Promise<void> {
  const core = await coreOf(flags, { playsStacks: false });
  const sources = readPlans(flags.files, flags.set);
  const { seed = randomSeed(), runs = DEFAULT_FORECAST_RUNS, workers, setup, html } = flags;
  writeOutput(html);
  const result = await withProgress((show, signal) => {
    const started = performance.now();
    const onProgress = ({ runs: played }: { runs: number }) => {
      const rate = (1000 * played) / (performance.now() - started);
      show(played / runs, `${figure(played)} of ${figure(runs)} runs, ${figure(rate)}/s`);
    };
    return compare(sources, { seed, runs, workers, setup, mutant: core.mutant, signal, onProgress });
  });
  writeOutput(html, html && forecastPage(result));

  const replayOf = (source: Pick<Forecast, 'file' | 'set'>, of: number) => forecastReplayCommand(of, source, core);
  const plans = result.plans.map((forecast) => ({
    ...forecast,
    failures: forecast.failures.map((finding) => told(finding, forecast, replayOf(forecast, finding.seed), core)),
  }));
  const failures = plans.flatMap((plan) => plan.failures);
  const firstOfEach = failures.filter(
    (one, at) => failures.findIndex((each) => each.invariant === one.invariant) === at,
  );
  const status = failures.length > 0 ? EXIT.failed : result.ok ? EXIT.held : EXIT.incomplete;
  conclude(flags, status, plans.length === 1 ? { ...plans[0] } : { ...result, plans }, [
    ...forecastBlocks(result, replayOf, paletteOf(flags)),
    ...firstOfEach.map(({ report }) => report),
    html === undefined ? '' : `The plots are in ${printable(html)}`,
  ]);
}

function told(finding: Finding, { plan }: Forecast, replay: string, core: StoryOptions) {
  const { seed, invariant, message } = finding;
  try {
    const run = traceForecast(plan, seed, core);
    return { ...finding, replay, report: reportFailure(run, { seed, replayCommand: replay, color: core.color }) };
  } catch {
    // An invariant that hangs between two events leaves no run to tell.
    return { ...finding, replay, report: printable(`✗ ${invariant}, seed ${seed}: ${message}`) };
  }
}
