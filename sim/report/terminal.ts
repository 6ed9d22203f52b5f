import { printable } from '../../src/cli/text.js';
import { replayCommand } from '../campaign/commands.js';
import { printStep } from '../format/print.js';
import type { Place, ScenarioLines } from '../format/read.js';
import { describeMismatches } from '../scenario/expect.js';
import type { Expectation } from '../scenario/scenario.js';
import type { Failure, Run } from '../scenario/simulate.js';
import { formatClock, type TraceEvent, type Violation } from '../world/trace.js';
import { aligned, type Colors, colorsOf, columns, indented, paragraphs } from './layout.js';
import { culpritOf, neededSteps, originOf, type Provenance } from './origin.js';
import { type Brief, tell } from './telling.js';
import { eventWords } from './words/events.js';
import { count } from './words/record.js';

export { reportMoment } from './moment.js';

// Each report takes a run that kept its trace, and returns text with no line break at its end.

export interface ReportOptions extends Provenance {
  /** The file that the scenario was read from, and where in it each step is. */
  readonly file?: string | undefined;
  readonly lines?: ScenarioLines | undefined;
  /** The file that the scenario was saved to. */
  readonly saved?: string | undefined;
  /** In place of the usual next command, quoted for a shell. Empty for none. */
  readonly replayCommand?: string | undefined;
  readonly color?: boolean | undefined;
}

const MOST_LINES = { violation: 18, setback: 8, story: 40 };
const MOST_SETBACKS = 5;

/** Why a run failed, ending with the next command to type. */
export function reportFailure(run: Run, options: ReportOptions = {}): string {
  const colors = colorsOf(options.color);
  const broke = run.failures.some(({ kind }) => kind === 'violation') ? run.violation : undefined;
  const setbacks = run.failures.filter(({ kind }) => kind !== 'violation');
  const title = broke?.invariant ?? options.scenario?.name ?? options.file ?? 'the scenario';
  const untold = setbacks.length - MOST_SETBACKS;
  return paragraphs(
    [headline(colors.red('✗'), title, [broke && options.file, ...originOf(options)], colors)],
    broke ? violationLines(run, broke, options) : [],
    ...setbacks
      .slice(0, MOST_SETBACKS)
      .flatMap((failure) => [setbackLines(failure, options), broke ? [] : lastEvents(run, failure, options)]),
    untold > 0 ? [`  and ${count(untold, 'more failure')}`] : [],
    footer(run, options),
  );
}

/** The short telling of a run that went as it should. */
export function reportStory(run: Run, options: ReportOptions = {}): string {
  const colors = colorsOf(options.color);
  const { violation, trace, final } = run;
  const { state, cause } = final.summary;
  const ending = `Final state: ${state}${cause && cause !== state ? ` (${cause})` : ''}`;
  const verdict = violation ? `It breaks ${violation.invariant}, as the story says.` : 'Every invariant held.';
  const about = [...originOf(options), `${count(run.events, 'event')} in ${formatClock(run.world.now)}`];
  return paragraphs(
    [headline(colors.green('✓'), options.scenario?.name ?? options.file ?? 'passed', about, colors)],
    storyLines(
      trace,
      { here: violation && culpritOf(run.trace, violation), mostLines: MOST_LINES.story },
      options,
      violation,
    ),
    [`  ${ending}, after ${count(final.executions, 'execution')}. ${printable(verdict)}`],
    footer(run, { replayCommand: options.replayCommand, color: options.color }),
  );
}

/** Every event, under the number that `--at` takes. */
export function reportEvents(run: Run, { color }: ReportOptions = {}): string {
  const { dim, red } = colorsOf(color);
  const { trace, violation } = run;
  const here = violation && culpritOf(run.trace, violation);
  const rows = trace.map((event, index) => {
    const { who, what, result } = eventWords(event);
    return [`#${index}`, formatClock(event.at), who, what, result] as const;
  });
  return aligned(rows)
    .flatMap(([number, time, ...words], index) => {
      const line = indented([dim(number), dim(time), ...words]);
      const skip = trace[index]?.afterSkip ? [dim('  ⋮ idle polls skipped')] : [];
      if (!violation || index !== here) return [...skip, line];
      return [
        ...skip,
        `${line}  ${red('← here')}`,
        red(`  ${printable(`${violation.invariant}: ${violation.message}`)}`),
      ];
    })
    .join('\n');
}

function headline(sign: string, title: string, about: readonly (string | undefined)[], { bold, dim }: Colors): string {
  const notes = printable(about.filter(Boolean).join(', '));
  return `${sign} ${bold(printable(title))}${notes && `   ${dim(notes)}`}`;
}

function violationLines(run: Run, violation: Violation, options: ReportOptions): string[] {
  const here = culpritOf(run.trace, violation);
  if (here < 0) return [`  ${printable(violation.message)}`];
  const brief = { here, mostLines: MOST_LINES.violation, skipsOpening: true };
  return storyLines(run.trace.slice(0, here + 1), brief, options, violation);
}

function storyLines(
  trace: readonly TraceEvent[],
  brief: Brief,
  options: ReportOptions,
  violation?: Violation,
): string[] {
  const { dim, red, yellow, bold } = colorsOf(options.color);
  const needed = neededSteps(options);
  const lines = tell(trace, brief);
  const rows = aligned(
    lines.map(({ event, who, what, result, times, cause, isHere }) => {
      const marks = [needed.has(cause) && '← needed', isHere && '← here'].filter(Boolean).join(' ');
      const repeats = times > 1 ? ` ×${times}` : '';
      return [formatClock(trace[event]?.at ?? 0), who, what, (result + repeats).trimStart(), marks] as const;
    }),
  );
  return rows.flatMap(([time, who, what, result, marks], index) => {
    const { omitted = 0, isHere, cause } = lines[index] ?? {};
    const paint = isHere ? red : cause ? yellow : String;
    const margin = ' '.repeat(time.length);
    return [
      ...(omitted > 0 ? [indented([margin, dim(`⋮ ${omitted.toLocaleString('en-US')} more`)])] : []),
      indented([dim(time), who, ...[what, result, marks].map((cell) => cell && paint(cell))]),
      ...(isHere && violation ? [indented([margin, bold(printable(violation.message))])] : []),
    ];
  });
}

function setbackLines(failure: Failure, options: ReportOptions): string[] {
  const { red, green, dim } = colorsOf(options.color);
  const { kind, message, mismatches = [], at } = failure;
  const table = aligned(
    mismatches.map(({ key, expected, actual }) => [key, `expected ${expected}`, `got ${actual}`] as const),
  ).map(([key, expected, actual]) => indented([`  ${key}`, green(expected), red(actual)]));
  const lead = table.length > 0 ? message.replace(`, and ${describeMismatches(mismatches)}`, ', with:') : message;
  const said = kind === 'expect' ? `not so at ${formatClock(at)}:` : lead;
  return [...columns(sourcesOf(failure, options)), `    ${(kind === 'expect' ? dim : red)(printable(said))}`, ...table];
}

/** Each line of the file that the failure is about, or else the step as it would be written. */
function sourcesOf({ kind, step, mismatches = [] }: Failure, { file, lines, scenario }: ReportOptions): string[][] {
  const passage = step === undefined ? (kind === 'expect' ? lines?.expect : undefined) : lines?.steps[step];
  const keys = mismatches.map(({ key }) => passage?.keys[key.split('.')[0] as keyof Expectation] ?? passage);
  const places: (Place | undefined)[] = kind === 'violates' ? [lines?.violates] : keys.length > 0 ? keys : [passage];
  const byLine = new Map(places.flatMap((place) => (place ? [[place.line, place.text] as const] : [])));
  if (byLine.size > 0) return [...byLine].map(([line, text]) => [`${file ?? 'line'}:${line}`, text]);
  const written = step === undefined ? undefined : scenario?.steps[step];
  return [step === undefined ? ['after the last step'] : [`step ${step + 1}`, written ? printStep(written) : '']];
}

function lastEvents({ trace }: Run, failure: Failure, options: ReportOptions): string[] {
  const past = trace.slice(0, failure.events);
  const lines = storyLines(past, { mostLines: MOST_LINES.setback, latestOnly: true }, options);
  return lines.length > 0 ? [colorsOf(options.color).dim('  the last events:'), ...lines] : [];
}

function footer({ brokenAssumption }: Run, options: ReportOptions): string[] {
  return columns(
    [
      ['note', brokenAssumption && `the run broke an assumption of the protocol: ${brokenAssumption}`],
      ['saved', options.saved],
      ['replay', options.replayCommand ?? nextCommand(options)],
    ].filter((row): row is string[] => Boolean(row[1])),
  );
}

function nextCommand({ saved, file, seed, scenario }: ReportOptions): string | undefined {
  const source = saved ?? file ?? seed;
  // A file names its own mutant, and a seed does not.
  return source === undefined ? undefined : replayCommand(source, source === seed ? { mutant: scenario?.mutant } : {});
}
