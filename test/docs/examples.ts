import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The page's fenced blocks in one language, in order. `page` is a path from the package's root. */
export function codeBlocks(page: string, language: string): string[] {
  const fences = readFileSync(join(ROOT, page), 'utf8').matchAll(/^```(\w*).*\r?\n([\s\S]*?)^```/gm);
  const blocks = [...fences].filter((fence) => fence[1] === language).map((fence) => fence[2] as string);
  if (blocks.length === 0) throw new Error(`${page} has no ${language} block`);
  return blocks;
}

/**
 * Runs a module in an empty folder in which the built package is installed, beside any other `files`.
 * Returns what it printed, and throws if it fails.
 */
export async function runExample(code: string, files: Readonly<Record<string, string>> = {}): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'dispatch-example-'));
  try {
    await mkdir(join(folder, 'node_modules'));
    await symlink(ROOT, join(folder, 'node_modules', 'dispatch-sim'), 'junction');
    for (const [name, text] of Object.entries({ ...files, 'example.mjs': code })) {
      await writeFile(join(folder, name), text);
    }
    const { stdout } = await promisify(execFile)(process.execPath, ['example.mjs'], { cwd: folder, timeout: 50_000 });
    return stdout;
  } finally {
    await rm(folder, { recursive: true });
  }
}
