import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { playing } from '../../../sim/drivers/worlds.js';
import { findScenarioFiles, parseScenario, readScenarioFile } from '../../../sim/story/format/read.js';
import { printJsonSchema } from '../../../sim/story/format/schema.js';
import { writeStarter } from '../../../sim/story/format/starter.js';
import { simulate } from '../../../sim/story/simulate.js';
import { MOST_BYTES } from '../../../src/text/files.js';

function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), 'format-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

it('finds the scenarios under a folder, in order and once each', () => {
  const others = ['notes.md', 'scenario.schema.json', 'package.json', '.git/a.yaml', 'node_modules/a.yaml'];
  const folder = folderWith(Object.fromEntries(['b.YML', 'a/z.json', 'c.yaml', ...others].map((name) => [name, ''])));
  symlinkSync(folder, join(folder, 'loop'));
  const found = findScenarioFiles([folder, join(folder, 'c.yaml')]);
  expect(found.map((file) => relative(folder, file))).toEqual(['a/z.json', 'b.YML', 'c.yaml']);
});

it('names every path that gives no scenario', () => {
  const folder = folderWith({ 'notes.md': '' });
  expect(() => findScenarioFiles([join(folder, 'gone'), folder])).toThrow(
    /gone: no such file or directory\n.*: holds no scenario/,
  );
});

it.each([
  ['UTF-16', Buffer.from('\ufeffname: a', 'utf16le'), 'is not UTF-8 text'],
  ['UTF-16 with no BOM', Buffer.from('name: a', 'utf16le'), 'is not UTF-8 text'],
  ['Latin-1', Buffer.from('name: café', 'latin1'), 'is not UTF-8 text'],
  ['too many bytes', Buffer.alloc(MOST_BYTES * 2, '#'), 'is larger than the limit'],
])('refuses a file of %s', (_, bytes, cause) => {
  expect(() => readScenarioFile(join(folderWith({ 'a.yaml': bytes }), 'a.yaml'))).toThrow(`a.yaml: ${cause}`);
});

it('writes a starter that passes, beside the schema that it names', () => {
  const { scenario, schema, created } = writeStarter(join(folderWith({}), 'new'));
  expect(created).toBe(true);
  expect(simulate(readScenarioFile(scenario).scenario).failures).toEqual([]);
  expect(readFileSync(scenario, 'utf8')).toContain(`$schema=./${relative(dirname(scenario), schema)}`);
  expect(readFileSync(schema, 'utf8')).toBe(printJsonSchema());
  expect(findScenarioFiles([dirname(scenario)])).toEqual([scenario]);
});

it("never overwrites a user's scenario with the starter", () => {
  const { scenario, created } = writeStarter(folderWith({ 'starter.yaml': 'name: mine' }));
  expect(created).toBe(false);
  expect(readFileSync(scenario, 'utf8')).toBe('name: mine');
});

it("takes a stack's mishaps and sites in any case, like the format's own words", async () => {
  const play = (site, mishap) =>
    simulate(
      parseScenario(
        `world: { stack: slurm, site: ${site} }\nsteps: [until: { state: running }, mishap: ${mishap}]`,
        'story.yaml',
      ).scenario,
    );
  const [usual, typed] = await playing(true, () => [
    play('{ accounting: true }', 'rename'),
    play('{ Accounting: Yes }', 'RENAME'),
  ]);
  expect([typed.ok, typed.digest]).toEqual([true, usual.digest]);
});
