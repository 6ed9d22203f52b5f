import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, parse, resolve } from 'node:path';
import { parseDocument, type Scalar, visit } from 'yaml';
import { z } from 'zod';
import type { Fault } from '../../adapters/slurm/faults.js';
import { workOf } from '../../adapters/slurm/work.js';
import { messageOf } from '../../core/errors.js';
import { isMapping } from '../../core/mapping.js';
import { headerFor } from '../../core/record/header.js';
import { InputError, type Problem } from '../../text/error.js';
import { duration, list, mapping, needs, text } from '../../text/fields.js';
import { accessing, readText } from '../../text/files.js';
import { POLICY_FIELDS } from '../../text/policy.js';
import { type Input, parseInput } from '../../text/read.js';
import type { Source } from './draft.js';
import { SHELL_SYNTAX, sbatchField } from './sbatch-field.js';

const word = text.trim();

/** Text that a shell would expand must say that it is meant as it stands. */
const unexpanded = z.unknown().transform((given, context): string => {
  const literal = isMapping(given) && Object.keys(given).length === 1 ? given.literal : undefined;
  if (typeof literal === 'string') return literal;
  if (typeof given === 'string' && !SHELL_SYNTAX.test(given)) return given;
  context.addIssue(
    typeof given === 'string'
      ? 'no shell reads this, so its ~ or $ would stay as it is; set it in the script, write it out in full, ' +
          'or write { literal: "…" } to keep it'
      : needs('text (in quotes, if it has a comma or starts with a bracket)')({ input: given }),
  );
  return '';
});

export const JOB_FILE_FIELDS = {
  id: word.optional(),
  name: text.nullish(),
  supersedes: word.nullish(),
  script: z.string({ error: needs("the script's path, or its text below `script: |`") }),
  arguments: list(unexpanded).optional(),
  directory: text.optional(),
  sbatch: sbatchField.optional(),
  environment: z.record(z.string(), unexpanded, { error: needs('a mapping of names to values') }).nullish(),
  // Only the simulator needs it. It is allowed so that a scenario's `job` can be copied whole.
  runs: duration.optional(),
  ...POLICY_FIELDS,
};

const jobFile = mapping(JOB_FILE_FIELDS);

const KEYS: Readonly<Record<Fault['part'], string | undefined>> = {
  script: 'script',
  options: 'sbatch',
  environment: 'environment',
  arguments: 'arguments',
  variables: undefined,
};

/** The job in a job file, with its script's text. Throws `InputError`, naming the places and the causes. */
export function parseJobFile(written: string, file: string): Source {
  return sourceOf(parseInput(written, file, jobFile), written, file);
}

/** The same, for keys that have been read from a part of the text. */
export function sourceOf({ value, placeOf }: Input<z.output<typeof jobFile>>, written: string, file: string): Source {
  const { id = parse(file).name, name, supersedes, script, directory = '.', sbatch: options, ...rest } = value;
  const { environment, arguments: words, runs: _runs, ...policy } = rest;
  const problemAt = (key: string, cause: string): Problem => ({ file, at: placeOf([key]), cause: `${key}: ${cause}` });
  const problems: Problem[] = [];
  const at = (key: string, read: () => string): string => {
    try {
      return read();
    } catch (error) {
      problems.push(problemAt(key, messageOf(error)));
      return '';
    }
  };
  const pathOf = (path: string) => resolve(dirname(file), path.replace(/^~(?=\/|$)/, homedir));
  const scriptFile = /\n|^#!/.test(script.trim()) ? undefined : pathOf(script.trim());
  const parts = {
    script: at('script', () => (scriptFile ? scriptAt(scriptFile) : inlineScript(script, written))),
    directory: at('directory', () => directoryAt(pathOf(directory))),
  };
  at('id', () => headerFor({ id }, { callBound: 0 }, 0).id);
  if (problems.length > 0) throw new InputError(problems);
  return {
    spec: { ...policy, id, name: name ?? '', supersedes: supersedes ?? '' },
    work: workOf({ ...parts, options, environment: environment ?? {}, arguments: words }),
    locate({ part, line, cause }) {
      if (scriptFile && line) return { file: scriptFile, at: { line, column: 1 }, cause };
      const key = KEYS[part];
      return key && key in value ? problemAt(key, line ? `line ${line}: ${cause}` : cause) : { file, cause };
    },
  };
}

function inlineScript(script: string, written: string): string {
  const wayOut = 'write `script: |`, and the script below it';
  if (!script.trim().includes('\n')) throw new Error(`is all on one line; ${wayOut}`);
  const source = written.replace(/\r\n?/g, '\n');
  visit(parseDocument(source, { schema: 'failsafe', uniqueKeys: false }), {
    Scalar(_, { value, type, range }) {
      if (value !== script || !joinsLines(type, source.slice(range?.[0], range?.[1]))) return;
      throw new Error(`YAML joins these lines with spaces, which would run the commands together; ${wayOut}`);
    },
  });
  return script;
}

/** Whether YAML folds one of the scalar's line breaks into a space. */
function joinsLines(type: Scalar['type'], source: string): boolean {
  if (type === 'BLOCK_LITERAL') return false;
  const lines = source.trimEnd().split('\n');
  // A program that writes a quoted text breaks only a long line, which is meant to be joined again.
  const isWrapped = (line: string) => line.length >= 80 || (type === 'QUOTE_DOUBLE' && line.endsWith('\\'));
  const isBlock = type === 'BLOCK_FOLDED';
  if (isBlock) lines.shift();
  const indent = lines.find((line) => line.trim())?.search(/\S/);
  const folds = (line = '') => (isBlock ? line.search(/\S/) === indent : !/^\s*['"]?$/.test(line));
  return lines.some((line, index) => folds(line) && folds(lines[index + 1]) && (isBlock || !isWrapped(line)));
}

function scriptAt(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return readText(path);
  throw new Error(
    `there is no file ${path}; a script's arguments go in \`arguments\`, ` +
      'and a script written here goes below `script: |`, from its #! line',
  );
}

function directoryAt(path: string): string {
  if (!accessing(path, () => statSync(path)).isDirectory()) throw new Error(`${path} is not a directory`);
  return path;
}
