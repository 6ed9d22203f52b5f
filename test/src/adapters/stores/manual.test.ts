import { expect, test } from 'vitest';
import { codeBlocks, runExample } from '../../../docs/examples.js';

test("the manual's examples open a store and run the conformance suite", async () => {
  const [opened, suite] = await Promise.all(codeBlocks('docs/store.md', 'js').map((code) => runExample(code)));
  expect(opened).toBe('[]\n');
  expect(suite).toMatch(/pass [1-9]/);
});
