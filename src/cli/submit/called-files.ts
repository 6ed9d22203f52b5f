import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Environment } from '../../adapters/slurm/environment.js';
import type { Fault } from '../../adapters/slurm/faults.js';
import { requeuesRoundStandIn } from '../../adapters/slurm/habits.js';
import { workingDirectory } from '../../adapters/slurm/output.js';
import type { Draft } from './draft.js';

/** Larger files are data, and so are most of a great many. */
const LARGEST = 512 * 1024;
const MOST_FILES = 500;
const NOT_PROGRAMS = /\.(out|err|log|md|rst|txt|csv|tsv|jsonl?)$/i;

/** Slurm would refuse such a requeue, and the job could hide that and exit 0. */
export function requeuesInCalledFiles({ work, settings, variables }: Draft): Fault[] {
  const known = { ...variables, ...work.environment, SLURM_SUBMIT_DIR: work.directory };
  const text = [work.script, ...(work.arguments ?? [])].join('\n');
  return [...filesNamedBy(text, workingDirectory(work.directory, settings), known)].flatMap(([file, program]) =>
    requeuesRoundStandIn(program).map(({ line, cause }): Fault => {
      return {
        part: 'script',
        cause: `it names ${file}, and on line ${line} of that, ${cause}. If that line is never run, add --force`,
      };
    }),
  );
}

/** The text of each file that the text names, and of each that those name in turn, by its path. */
function filesNamedBy(text: string, directory: string, variables: Environment): Map<string, string> {
  const files = new Map<string, string>();
  const tried = new Set<string>();
  const follow = (source: string, folder: string) => {
    const { words, folders } = namesIn(source, variables);
    const bases = [directory, folder, ...folders.map((each) => resolve(directory, each))];
    for (const path of words.flatMap((word) => bases.map((base) => resolve(base, word)))) {
      const program = tried.has(path) || files.size >= MOST_FILES ? undefined : programAt(path);
      tried.add(path);
      if (program !== undefined) files.set(path, program);
    }
  };
  follow(text, directory);
  // A map's iterator reaches the entries that are added meanwhile.
  for (const [path, program] of files) follow(program, dirname(path));
  return files;
}

/** The words that could be paths or Python's modules, and the folders that the text changes to. */
function namesIn(source: string, variables: Environment) {
  const text = source.replace(/^\s*#.*/gm, '');
  const own = Object.fromEntries(
    [...text.matchAll(/^\s*(?:export\s+)?(\w+)=["']?([^\s"';]+)/gm)].map((m) => m.slice(1)),
  );
  const expand = (word: string, values: Environment) =>
    word.replace(/^~(?=\/)/, '$HOME').replace(/\$\{?(\w+)\}?/g, (whole, name) => values[name] ?? whole);
  // What is left of a word that begins with a folder which cannot be known is tried beside the file.
  const pathOf = (word: string) => expand(expand(word, own), variables).replace(/^.*(\$\{?\w+\}?|\))\//, '');
  const unquoted = text.replace(/(?<=[\w})])["']+(?=\/)/g, '');
  const paths = (unquoted.match(/(?:\)(?=\/))?[\w~$/.{}+-]+/g) ?? []).map(pathOf);
  const imports = [...text.matchAll(/(?:\b(?:import|from)|\s-m)\s+\.*([\w.]+)/g)];
  return {
    words: [...new Set([...paths, ...imports.map(([, name = '']) => `${name.replaceAll('.', '/')}.py`)])],
    folders: [...unquoted.matchAll(/\bcd\s+["']?([^\s"';&]+)/g)].map(([, word = '']) => pathOf(word)),
  };
}

function programAt(path: string): string | undefined {
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    // The files of /proc and /sys have no size, and a read of one may block.
    if (!found?.isFile() || found.size === 0 || found.size > LARGEST || NOT_PROGRAMS.test(path)) return undefined;
    const text = readFileSync(path, 'utf8');
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}
