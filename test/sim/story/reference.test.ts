import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { vocabularyOf } from '../../../sim/drivers/setup/setup.js';
import { parseScenario } from '../../../sim/story/format/read.js';
import { DEEPEST_REPEAT } from '../../../sim/story/format/repeat.js';
import { printJsonSchema, scenarioJsonSchema } from '../../../sim/story/format/schema.js';
import { MOST_EVENTS } from '../../../sim/story/player.js';
import { LONGEST_STORY } from '../../../sim/story/scenario.js';
import { simulate } from '../../../sim/story/simulate.js';
import { MOST_TRACED } from '../../../sim/world/trace.js';
import { formatDuration } from '../../../src/core/time.js';
import { MOST_BYTES } from '../../../src/text/files.js';
import { DEEPEST_NESTING, MOST_ENTRIES } from '../../../src/text/syntax.js';
import { codeBlocks } from '../../docs/examples.js';

const PAGE = 'docs/scenarios.md';
const page = readFileSync(PAGE, 'utf8');
const schema = scenarioJsonSchema();
const { job, world, steps, expect: expectation } = schema.properties;
const stepSchemas = steps.items.anyOf.at(-1).properties;
const { until, fault } = stepSchemas;

const wordsIn = (text) => [...text.matchAll(/`([^`]+)`/g)].map((match) => match[1]);
const longForm = (field) => field.anyOf?.[0] ?? field;

/** The rows of the tables whose first column has this title. */
function rows(title) {
  const tables = page.match(/(^\|.*\n)+/gm).filter((table) => table.startsWith(`| ${title} |`));
  const lines = tables.flatMap((table) => table.trim().split('\n').slice(2));
  return lines.map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
}

/** The second cell of each word in the first. */
function table(title) {
  return Object.fromEntries(rows(title).flatMap(([words, cell]) => wordsIn(words).map((word) => [word, cell])));
}

function mapFields(fields, describeField) {
  return Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, describeField(field, key)]));
}

it('keeps the committed JSON Schema up to date (vitest -u writes it)', async () => {
  await expect(printJsonSchema()).toMatchFileSnapshot('../../../docs/scenario.schema.json');
});

it('describes every key to editors', () => {
  const undescribed = [];
  JSON.stringify(schema, (name, value) => {
    if (name === 'properties') undescribed.push(...Object.keys(value).filter((key) => !value[key].description));
    return value;
  });
  expect(undescribed).toEqual([]);
});

describe('the reference page', () => {
  const events = Object.entries(until.properties).filter(([key]) => !(key in expectation.properties));

  it.each([
    ['Job', job.properties],
    ['Rule', job.properties.rules.items.properties],
    ['World', world.properties],
    ['Until', Object.fromEntries(events)],
    ['Fault', fault.properties],
  ])('has the keys and defaults of the schema: %s', (title, fields) => {
    expect(table(title)).toEqual(mapFields(fields, (field) => `${field.default ?? ''}`));
  });

  it.each([
    ['Top level', Object.keys(schema.properties)],
    ['Expectation', Object.keys(expectation.properties)],
    ['Receipt', Object.keys(expectation.properties.receipt.properties)],
    ['Kind of fault', fault.properties.is.enum],
  ])('has the keys of the schema: %s', (title, keys) => {
    expect(Object.keys(table(title)).sort()).toEqual([...keys].sort());
  });

  it('has every step, with its keys', () => {
    const keysOf = (step, kind) => {
      if (['until', 'expect', 'fault'].includes(kind)) return expect.stringContaining('see [below]');
      const { properties = {}, required = [] } = longForm(step);
      return Object.keys(properties)
        .map((key) => (required.includes(key) ? `**\`${key}\`**` : `\`${key}\``))
        .join(', ');
    };
    expect(table('Step')).toEqual(mapFields(stepSchemas, keysOf));
  });

  it('has the lists of words', () => {
    expect(Object.fromEntries(rows('List').map(([name, words]) => [name, wordsIn(words)]))).toEqual({
      States: longForm(expectation.properties.state).enum,
      'Causes of an end': longForm(stepSchemas.end).properties.cause.enum,
      Escalations: expectation.properties.escalations.items.enum,
      Calls: fault.properties.call.enum,
      Facts: fault.properties.commit.enum,
      Events: until.properties.event.enum,
    });
  });

  it('mentions every other word', () => {
    const words = new Set();
    JSON.stringify(schema, (name, value) => {
      if (name === 'enum') for (const word of value) words.add(word);
      return value;
    });
    const mentioned = [...wordsIn(page.replace(/^```[\s\S]*?^```/gm, '')), ...Object.values(table('Job'))];
    expect([...words].filter((word) => !mentioned.includes(word))).toEqual([]);
  });

  it('states the real limits', () => {
    const size = `${MOST_BYTES / 2 ** 20} MiB`;
    expect(rows('Limit').map(([, most]) => most)).toEqual([
      size,
      size,
      MOST_ENTRIES.toLocaleString('en'),
      `${DEEPEST_NESTING} levels`,
      MOST_ENTRIES.toLocaleString('en'),
      `${DEEPEST_REPEAT} levels`,
      formatDuration(LONGEST_STORY),
      MOST_EVENTS.toLocaleString('en'),
      MOST_TRACED.toLocaleString('en-US'),
    ]);
  });

  it('shows real errors', () => {
    const [shown] = codeBlocks(PAGE, 'text');
    expect(() => parseScenario('job: { runs: 90 }\nsteps:\n  - cancle', 'story.yaml')).toThrow(shown.trim());
  });

  it.each(codeBlocks(PAGE, 'yaml').map((text) => [text.split('\n')[0], text]))(
    'has an example that passes: %s',
    (_, text) => {
      expect(simulate(parseScenario(text, PAGE, vocabularyOf()).scenario).failures).toEqual([]);
    },
  );
});
