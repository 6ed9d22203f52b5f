import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { printable } from '../../../src/cli/text.js';
import { packageRoot } from '../../../src/package.js';
import { judgeStories, readStories } from '../../campaign/stories.js';
import { type CoreFlags, coreOf } from '../core.js';
import { caseOfStory, writeJunit } from '../junit.js';
import { conclude, EXIT, inSeconds, paletteOf, writeOutput } from '../output.js';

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
  const results = judgeStories(readStories(paths, core.setup), core);
  const seconds = (performance.now() - started) / 1000;
  writeJunit(flags.junit, 'run', results.map(caseOfStory));

  const { green, red, dim } = paletteOf(flags);
  const passed = results.filter(({ ok }) => ok);
  const failed = results.length - passed.length;
  conclude(flags, failed > 0 ? EXIT.failed : EXIT.held, { passed: passed.length, failed, seconds, results }, [
    passed
      .map(({ file, name }) => `${green('✓')} ${printable(file)}${name ? `  ${dim(printable(name))}` : ''}`)
      .join('\n'),
    ...results.map(({ report }) => report),
    `${passed.length} passed, ${(failed > 0 ? red : String)(`${failed} failed`)} ${dim(`(${inSeconds(seconds)})`)}`,
  ]);
}

function defaultFolder(): string {
  if (existsSync(OWN_FOLDER)) return OWN_FOLDER;
  console.error(`There is no ./${OWN_FOLDER}, so this is the shipped tour. To start your own: dispatch-sim init`);
  return join(packageRoot(), OWN_FOLDER);
}
