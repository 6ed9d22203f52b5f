import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../../src/text/package.js';
import { printable } from '../../../src/text/printable.js';
import { waiversOf } from '../../drivers/setup/setup.js';
import { playing } from '../../drivers/worlds.js';
import { isAnyOnStack, judgeStories, readStories } from '../../search/campaign/stories.js';
import { worstWords } from '../../story/claims.js';
import { type CoreFlags, coreOf } from '../core.js';
import { caseOfStory, writeJunit } from '../junit.js';
import { conclude, EXIT, inSeconds, noteLines, paletteOf, writeOutput } from '../output.js';
import { provisos, skippedCases } from '../verdict-parts.js';

interface RunFlags extends CoreFlags {
  readonly paths?: readonly string[] | undefined;
  readonly junit?: string | undefined;
  readonly watch?: boolean | undefined;
}

const OWN_FOLDER = 'scenarios';

export async function run(flags: RunFlags): Promise<void> {
  const paths = flags.paths?.length ? flags.paths : [defaultFolder()];
  if (flags.watch) return (await import('../watch.js')).watch([...paths, ...(flags.setup ? [flags.setup] : [])]);
  writeOutput(flags.junit);
  const started = performance.now();
  const core = await coreOf(flags);
  const stories = readStories(paths, core.setup);
  const results = await playing(isAnyOnStack(stories, core), () => judgeStories(stories, core));
  const seconds = (performance.now() - started) / 1000;
  const waivers = waiversOf(core.setup);
  const timings = results.flatMap(({ file, worstCases }) =>
    worstCases.map((each) => ({ ...each, words: `${file}: ${each.words}` })),
  );
  writeJunit(flags.junit, 'run', [...results.map(caseOfStory), ...skippedCases(waivers, timings)]);

  const { green, red, dim } = paletteOf(flags);
  const passed = results.filter(({ ok }) => ok);
  const failed = results.length - passed.length;
  conclude(
    flags,
    failed > 0 ? EXIT.failed : EXIT.held,
    { passed: passed.length, failed, seconds, results, ...waivers },
    [
      passed
        .flatMap((story) => [
          `${green('✓')} ${printable(story.file)}${story.name ? `  ${dim(printable(story.name))}` : ''}`,
          ...story.worstCases.flatMap((each) => (each.longest === null ? [] : [`  ${printable(worstWords(each))}`])),
          ...noteLines(story),
        ])
        .join('\n'),
      ...results.map(({ report }) => report),
      `${passed.length} passed, ${(failed > 0 ? red : String)(`${failed} failed`)} ${dim(`(${inSeconds(seconds)})`)}${provisos(waivers)}`,
    ],
  );
}

function defaultFolder(): string {
  if (existsSync(OWN_FOLDER)) return OWN_FOLDER;
  console.error(`There is no ./${OWN_FOLDER}, so this is the shipped tour. To start your own: dispatch-sim init`);
  return join(packageRoot(), OWN_FOLDER);
}
