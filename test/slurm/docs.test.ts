import { expect, test } from 'vitest';
import { codeBlocks, runExample } from '../docs/examples.js';

test("the Slurm page's example runs a job", async () => {
  expect(await runExample(codeBlocks('docs/slurm.md', 'js')[0])).toBe('succeeded\n');
});
