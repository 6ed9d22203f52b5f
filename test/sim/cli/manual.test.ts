import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { codeBlocks } from '../../docs/examples.js';
import { workspace } from './workspace.js';

test('the shell examples on saved failures and on shards work', async () => {
  const examples = [codeBlocks('docs/failures.md', 'sh')[1], ...codeBlocks('docs/cli.md', 'sh')];
  const result = await workspace().shell(examples.join('\n').replaceAll('npx ', ''));
  expect(result).toMatchObject({ status: 0, stdout: expect.stringMatching(/1 passed, 0 failed.*merged +2 shards/s) });
});

test('the reference names every command and flag', async () => {
  const page = readFileSync(new URL('../../../docs/cli.md', import.meta.url), 'utf8');
  const main = readFileSync(new URL('../../../sim/cli/main.ts', import.meta.url), 'utf8');
  const flags = readFileSync(new URL('../../../sim/cli/flags.ts', import.meta.url), 'utf8');
  const commands = [...main.matchAll(/\.command\(\s+'(\w+)/g)].map(([, name]) => `## ${name}\n`);
  const named = [...(main + flags).matchAll(/([\w-]+)'?: (?:valued|toggle|words)\(/g)].map(([, name]) => `\`--${name}`);
  expect(commands).toHaveLength(9);
  expect([...commands, ...named].filter((words) => !page.includes(words))).toEqual([]);
});

test('the page on failures shows what its command prints', async () => {
  const [command] = codeBlocks('docs/failures.md', 'sh');
  const { stdout } = await workspace().shell(command.replace('npx ', ''));
  expect(stdout).toContain(codeBlocks('docs/failures.md', 'text')[0]);
  expect(stdout).not.toContain('runs/s');
});
