import { isMapping } from '../../../src/core/mapping.js';
import { FACT_KINDS } from '../../../src/core/record/facts.js';
import { formatDuration } from '../../../src/core/time.js';
import type { Scenario, ScenarioStep } from '../scenario.js';

const WIDTH = 120;

/** The keys whose numbers are not durations. */
export const COUNTS = new Set([
  ...FACT_KINDS,
  ...[
    'times',
    'exitCodes',
    'exitCode',
    'supervisors',
    'supervisor',
    'part',
    'nth',
    'statement',
    'facts',
    'nodes',
    'node',
  ],
  ...['submissions', 'attempts', 'objects', 'executions', 'live', 'zombies', 'unproven', 'stopped'],
  ...['atLeast', 'atMost'],
]);

const PROSE = ['name', 'about'];

/** The steps that are written as this key's value when it is their only one. */
const MAIN_KEY: Partial<Record<ScenarioStep['kind'], string>> = {
  wait: 'for',
  pause: 'for',
  'slow-stop': 'for',
  end: 'cause',
  submit: 'spec',
  'forget-commit': 'facts',
  'turn-to': 'job',
  look: 'with',
  'wrong-cluster': 'for',
  mishap: 'name',
  until: 'expect',
  expect: 'expect',
};

/** YAML as a person would write it. Reading it back gives an equal scenario. */
export function printScenario(scenario: Scenario): string {
  const { name, about, job, world, steps, expect, violates, mutant, needs, always, never, within } = scenario;
  return [
    ...entriesOf({ name, about, needs, mutant, violates, job, world }).map(setting),
    ...(steps.length === 0 ? ['steps: []'] : ['steps:', ...steps.map((step) => `  - ${printStep(step)}`)]),
    ...entriesOf({ expect, always, never, finally: scenario.finally, within }).map(setting),
    '',
  ].join('\n');
}

/** An expectation or a claim, on one line. */
export function printFields(fields: object): string {
  return braces(entriesOf(fields));
}

/** One step, as it stands after its dash. */
export function printStep(step: ScenarioStep): string {
  const { kind, ...fields } = step;
  const entries = entriesOf(inFileOrder(step) ?? fields);
  const [first] = entries;
  if (first === undefined) return kind;
  const isShort = entries.length === 1 && first[0] === MAIN_KEY[kind];
  return `${kind}: ${isShort ? flow(...first) : braces(entries)}`;
}

function inFileOrder(step: ScenarioStep): object | undefined {
  if (step.kind === 'fault') {
    const { call, commit, command, part, statement, is, by, times, optional } = step;
    return { call, commit, command, part, statement, is, by, times, for: step.for, optional };
  }
  if (step.kind !== 'until' || step.anchor === undefined) return undefined;
  const { on, name, ...rest } = step.anchor;
  return { [on]: name, ...rest };
}

type Entry = readonly [key: string, value: unknown];

function entriesOf(mapping: object): Entry[] {
  return Object.entries(mapping).filter(([, value]) => value !== undefined);
}

function setting([key, value]: Entry): string {
  const line = `${key}: ${flow(key, value)}`;
  if (line.length > WIDTH && Array.isArray(value))
    return [`${key}:`, ...value.map((item) => `- ${flow(key, item)}`)].join('\n  ');
  if (line.length <= WIDTH || !isMapping(value)) return line;
  return [`${key}:`, ...entriesOf(value).map((entry) => `${entry[0]}: ${flow(...entry)}`)].join('\n  ');
}

function flow(key: string, value: unknown): string {
  if (typeof value === 'number') return COUNTS.has(key) ? `${value}` : formatDuration(value);
  // Between brackets, a bare comma would end the text.
  if (typeof value === 'string') return scalar(value, PROSE.includes(key) || !value.includes(','));
  if (Array.isArray(value)) return `[${value.map((item) => flow(key, item)).join(', ')}]`;
  return typeof value === 'object' && value !== null ? braces(entriesOf(value)) : `${value}`;
}

function braces(entries: readonly Entry[]): string {
  return entries.length === 0
    ? '{}'
    : `{ ${entries.map((entry) => `${/^[a-z][\w-]*$/i.test(entry[0]) ? entry[0] : JSON.stringify(entry[0])}: ${flow(...entry)}`).join(', ')} }`;
}

/** Bare only where any YAML reader takes it for that very text. The rest is a JSON string, which YAML reads too. */
function scalar(text: string, mayBeBare: boolean): string {
  const isPlain =
    /^\p{L}[\p{L}\p{N} ,.;'()/?!-]*$/u.test(text) && !/ $|^(null|true|false|yes|no|on|off|y|n)$/i.test(text);
  if (isPlain && mayBeBare) return text;
  return JSON.stringify(text).replace(
    /[\u007f-\u009f\u2028-\u202e\ufeff\ufffe\uffff]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
