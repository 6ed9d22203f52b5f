import { expect, test } from 'vitest';
import { codeBlocks, runExample } from '../../docs/examples.js';

test("the library manual's example prints what the page says", async () => {
  const [example] = codeBlocks('docs/library.md', 'js');
  expect(await runExample(example)).toBe(codeBlocks('docs/library.md', 'text')[0]);
});
