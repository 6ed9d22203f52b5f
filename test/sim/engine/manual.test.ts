import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const root = join(import.meta.dirname, '../../..');

test("the manual's example prints what the manual shows", () => {
  const page = readFileSync(join(root, 'docs/checker.md'), 'utf8').split('## A model of your own')[1];
  const [model, main, output] = [...page.matchAll(/```\w+\n(.*?)```/gs)].map(([, block]) => block);
  const folder = mkdtempSync(join(tmpdir(), 'engine-manual-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(root, join(folder, 'node_modules/dispatch-sim'));
  writeFileSync(join(folder, 'jugs.mjs'), model);
  writeFileSync(join(folder, 'main.mjs'), main);
  expect(execFileSync(process.execPath, ['main.mjs'], { cwd: folder, encoding: 'utf8' })).toBe(output);
});
