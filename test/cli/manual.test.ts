import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { codeBlocks } from '../docs/examples.js';
import { workspace } from './workspace.js';

test('the shell examples of the CI page work, with its setup module', async () => {
  const { shell } = workspace({ 'setup.mjs': codeBlocks('docs/ci.md', 'js')[0] });
  const result = await shell(codeBlocks('docs/ci.md', 'sh').join('\n').replaceAll('npx ', ''));
  expect(result).toMatchObject({ status: 0, stdout: expect.stringMatching(/merged +2 shards/) });
});

test('the reference names every command and flag', async () => {
  const page = readFileSync(new URL('../../docs/cli.md', import.meta.url), 'utf8');
  const main = readFileSync(new URL('../../sim/cli/main.ts', import.meta.url), 'utf8');
  const flags = readFileSync(new URL('../../sim/cli/flags.ts', import.meta.url), 'utf8');
  const commands = [...main.matchAll(/\.command\(\s+'(\w+)/g)].map(([, name]) => `## ${name}\n`);
  const named = [...(main + flags).matchAll(/([\w-]+)'?: (?:valued|toggle|words)\(/g)].map(([, name]) => `\`--${name}`);
  expect(commands).toHaveLength(8);
  expect([...commands, ...named].filter((words) => !page.includes(words))).toEqual([]);
});

test('the page on failures shows what its command prints', async () => {
  const [command] = codeBlocks('docs/failures.md', 'sh');
  const { stdout } = await workspace().shell(command.replace('npx ', ''));
  expect(stdout).toContain(codeBlocks('docs/failures.md', 'text')[0]);
  expect(stdout).not.toContain('runs/s');
});
