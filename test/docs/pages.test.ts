import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { workspace } from '../sim/cli/workspace.js';
import { codeBlocks } from './examples.js';

const ROOT = new URL('../../', import.meta.url);
const DOCS = readdirSync(new URL('docs', ROOT)).flatMap((name) => (name.endsWith('.md') ? [`docs/${name}`] : []));
const textOf = (page) => readFileSync(new URL(page, ROOT), 'utf8');

test("the README's scenario passes, and so does every continuation of it", async () => {
  const { sim } = workspace({ 'story.yaml': codeBlocks('README.md', 'yaml')[0] });
  expect(await sim('run story.yaml')).toMatchObject({ status: 0 });
  expect(await sim('check story.yaml --disturbances 1')).toMatchObject({ status: 0 });
});

test("the README's failure is what its command prints", async () => {
  const { stdout } = await workspace().shell(codeBlocks('README.md', 'sh')[2].replace('npx ', ''));
  expect(stdout).toContain(codeBlocks('README.md', 'text')[0]);
});

test("the checker page's commands are valid", async () => {
  const { shell } = workspace({ 'my-story.yaml': codeBlocks('README.md', 'yaml')[0] });
  const shallow = codeBlocks('docs/checker.md', 'sh')[0]
    .replace(/ --disturbances \d/g, '')
    .replaceAll(' check', ' check --disturbances 0');
  expect(await shell(`set -e\n${shallow}`)).toMatchObject({ status: 0 });
});

test('the README lists every page', () => {
  expect(DOCS.filter((page) => !textOf('README.md').includes(`(${page})`))).toEqual([]);
});

test.each(['README.md', 'scenarios/README.md', ...DOCS])('every link of %s leads somewhere', (page) => {
  const targets = [...textOf(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(new URL(target, new URL(page, ROOT))))).toEqual([]);
});

test.each(['README.md', ...DOCS])('every link of %s to a heading finds it', (page) => {
  const anchorsOf = (text) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = [...textOf(page).matchAll(/\]\(([\w./-]*)#([^)]+)\)/g)];
  const broken = links.filter(
    ([, file, anchor]) => !anchorsOf(textOf(new URL(file, new URL(page, ROOT)))).includes(anchor),
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('every story that the protocol page cites exists', () => {
  const stories = [...textOf('docs/protocol.md').matchAll(/`([\w/-]+\.yaml)`/g)].map(([, story]) => story);
  expect(stories.length).toBeGreaterThan(0);
  expect(stories.filter((story) => !existsSync(new URL(`scenarios/${story}`, ROOT)))).toEqual([]);
});
