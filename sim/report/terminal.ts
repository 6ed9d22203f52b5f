import { printable } from '../../src/text/printable.js';
import type { Violation } from '../judge/hooks.js';
import { describeMismatches } from '../story/expect.js';
import type { Failure, Run } from '../story/simulate.js';
import { formatClock } from '../world/clock.js';
import { MOST_TRACED } from '../world/trace.js';
import { replayCommand } from './commands.js';
import { wordsByIndex } from './entries.js';
import { aligned, type Colors, colorsOf, columns, indented, paragraphs } from './layout.js';
import { inJobAtFault, inJobOf, violationsOf, withMarks } from './marks.js';
import { jobOf, neededSteps, originOf, type Provenance } from './origin.js';
import type { Shown } from './shown.js';
import { sourcesOf, sourcesOfClaim } from './sources.js';
import { type SummaryOptions, summarize } from './summary.js';
import { heldWords, remarkWords, timingWords } from './verdict.js';
import { commandLines } from './words/commands.js';
import { count } from './words/record.js';

export { reportMoment } from './moment.js';

// Each report takes a run that kept its trace, and returns text with no line break at its end.

export interface ReportOptions extends Provenance {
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
    [
      headline(
        colors.red('✗'),
        title,
        [
          broke && (sourcesOfClaim(broke, options)[0]?.[0] ?? options.file),
          ...originOf(options),
          jobOf(inJobAtFault(run)),
        ],
        colors,
      ),
    ],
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
  const { violation, final } = run;
  const { shown, here } = withViolation(run, options);
  const { state, cause } = final.summary;
  const ending = `Final state: ${state}${cause && cause !== state ? ` (${cause})` : ''}`;
  const verdict = violation ? `It breaks ${violation.invariant}, as the story says.` : heldWords(run);
  const about = [...originOf(options), jobOf(run), `${count(run.events, 'event')} in ${formatClock(run.world.now)}`];
  return paragraphs(
    [headline(colors.green('✓'), options.scenario?.name ?? options.file ?? 'passed', about, colors)],
    storyLines(shown, { here, mostLines: MOST_LINES.story }, options, violation),
    [`  ${ending}, after ${count(final.executions, 'execution')}. ${printable(verdict)}`],
    ...[timingWords(run), remarkWords(run, options)].map((lines) => lines.map((line) => `  ${printable(line)}`)),
    footer(run, { replayCommand: options.replayCommand, color: options.color }),
  );
}

/** Every event, under the number that `--at` takes, and every failure at its moment. */
export function reportEvents(run: Run, options: ReportOptions = {}): string {
  const { dim, red } = colorsOf(options.color);
  const { shown, marks } = withMarks(run, options);
  const wordsOf = wordsByIndex(shown);
  let number = run.tracedFrom;
  const rows = shown.map(({ kind, at }, index) => {
    const { who, what, result } = wordsOf(index);
    return [kind === 'interlude' ? '' : `#${number++}`, formatClock(at), who, what, result] as const;
  });
  const marked = new Set(marks.map(({ index }) => index));
  const broken = marks.filter(({ violation }) => violation);
  const { length } = run.trace;
  const extent = `  Only ${count(length, 'event')} of ${count(run.events, 'event')} are kept.`;
  const lines = aligned(rows).flatMap(([number, time, ...words], index) => [
    ...(shown[index]?.afterSkip ? [dim('  ⋮ idle polls skipped')] : []),
    ...commandLines([shown[index]], true).map((each) => dim(`      ${printable(each)}`)),
    indented([dim(number), dim(time), ...words]) + (marked.has(index) ? `  ${red('← here')}` : ''),
    ...broken
      .filter((mark) => mark.index === index)
      .map(({ name, message }) => red(`  ${printable(`${name}: ${message}`)}`)),
  ]);
  return [...(length < MOST_TRACED ? [] : [dim(extent)]), ...lines].join('\n');
}

function headline(sign: string, title: string, about: readonly (string | undefined)[], { bold, dim }: Colors): string {
  const notes = printable(about.filter(Boolean).join(', '));
  return `${sign} ${bold(printable(title))}${notes && `   ${dim(notes)}`}`;
}

/** What is shown of a run, and where in that its violation is. */
function withViolation(run: Run, options: ReportOptions): { shown: Shown[]; here: number | undefined } {
  const { shown, marks } = withMarks(run, options);
  return { shown, here: marks.find(({ violation }) => violation && violation === run.violation)?.index };
}

function violationLines(run: Run, violation: Violation, options: ReportOptions): string[] {
  const { shown, here } = withViolation(run, options);
  if (here === undefined) return [`  ${printable(violation.message)}`];
  const summary = { here, mostLines: MOST_LINES.violation, skipsOpening: true };
  return storyLines(shown.slice(0, here + 1), summary, options, violation);
}

function storyLines(
  trace: readonly Shown[],
  summary: SummaryOptions,
  options: ReportOptions,
  violation?: Violation,
): string[] {
  const { dim, red, yellow, bold } = colorsOf(options.color);
  const needed = neededSteps(options);
  const lines = summarize(trace, summary);
  const rows = aligned(
    lines.map(({ event, who, what, result, times, cause, isHere }) => {
      const marks = [needed.has(cause) && '← needed', isHere && '← here'].filter(Boolean).join(' ');
      const repeats = times > 1 ? ` ×${times}` : '';
      return [formatClock(trace[event]?.at ?? 0), who, what, (result + repeats).trimStart(), marks] as const;
    }),
  );
  return rows.flatMap(([time, who, what, result, marks], index) => {
    const { omitted = 0, isHere, cause, commands = [] } = lines[index] ?? {};
    const paint = isHere ? red : cause ? yellow : String;
    const margin = ' '.repeat(time.length);
    return [
      ...(omitted > 0 ? [indented([margin, dim(`⋮ ${omitted.toLocaleString('en-US')} more`)])] : []),
      indented([dim(time), who, ...[what, result, marks].map((cell) => cell && paint(cell))]),
      ...commands.map((line) => indented([margin, dim(`  ${printable(line)}`)])),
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

function lastEvents(run: Run, failure: Failure, options: ReportOptions): string[] {
  const { trace, tracedFrom, events } = inJobOf(run, failure);
  const end = (failure.events ?? events) - tracedFrom;
  if (end > trace.length + 1) return [];
  const past = trace.slice(0, end);
  const lines = storyLines(past, { mostLines: MOST_LINES.setback, latestOnly: true }, options);
  return lines.length > 0 ? [colorsOf(options.color).dim('  the last events:'), ...lines] : [];
}

function footer(run: Run, options: ReportOptions): string[] {
  const { brokenAssumption } = run;
  // Those that broke with the first are mostly its guards, and say the same in other words.
  const others = violationsOf(run).filter(({ event }) => event !== run.violation?.event);
  return columns(
    [
      ...others.map(({ invariant, at, message }) => ['also', `${invariant}, at ${formatClock(at)}: ${message}`]),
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
