import { optionLettered, optionsNamed } from './option-table.js';

/** An option as sbatch reads it. */
export interface Option {
  /** Its full long name. It is '' for a word that is no option, and ':' for the start of a heterogeneous part. */
  readonly name: string;
  readonly value: string | undefined;
  /** The arguments that give it, and it alone. */
  readonly words: readonly string[];
  /** Its line in the script, if it is a directive. */
  readonly line: number | undefined;
}

interface Word {
  readonly text: string;
  readonly line?: number;
}

const NO_JOB = 'sbatch would not report a job; take it out';

/** Options that would undermine the protocol: why, and the way out. */
const FORBIDDEN = new Map(
  Object.entries({
    '': 'it is neither an option nor the value of one; put a value with spaces or commas in quotes',
    ':': 'a heterogeneous job is several jobs to Slurm; submit it with sbatch itself',
    array: 'a job is one copy; submit a job for each task, each with its own id and arguments',
    begin: 'the begin time carries holds; submit with --hold, and run `dispatch release` when the time comes',
    clusters: "the job must be on the cluster that is watched; take it out, and name that cluster's SLURM_CONF",
    comment: 'the comment marks the job as ours; take it out, and give the job a name instead',
    external: 'Slurm would not run the script; take it out',
    help: NO_JOB,
    'no-kill': 'a lost node would drop out of sight with its processes alive; take it out, and resubmit on node-loss',
    'open-mode': 'output is always appended, so that a requeue loses none; take it out',
    priority: 'priority 0 is the gate; use --nice',
    quiet: NO_JOB,
    'test-only': NO_JOB,
    uid: "the job must be the supervisor's user's; submit it as that user",
    usage: NO_JOB,
    version: NO_JOB,
    wait: 'sbatch would wait for a job that is still gated; take it out, and use `dispatch wait`',
    wrap: 'the script says what to run; put the command there',
  }),
);

/** Why the option cannot be used, with the way out. */
export function objectionTo({ name, value }: Pick<Option, 'name' | 'value'>): string | undefined {
  if (name === 'open-mode' && /^a/i.test(value ?? '')) return undefined;
  const lacksValue = value === undefined && optionsNamed(name).some((known) => known.name === name && known.takesValue);
  return FORBIDDEN.get(name) ?? (lacksValue ? 'it needs a value' : undefined);
}

/** Reads the arguments as sbatch does, abbreviations and bundled letters included. */
export function readOptions(words: readonly string[]): Option[] {
  return read(words.map((text) => ({ text })));
}

/** sbatch reads directives up to the script's first command, as one list of arguments. */
export function readDirectives(script: string): Option[] {
  const lines = script.split('\n');
  return read(
    lines.slice(0, firstCommandOf(lines)).flatMap((line, index) => {
      const directive = /^#(?:SBATCH|SLURM)(.*)/s.exec(line)?.[1] ?? '';
      // 22.05 finds the separator anywhere in the line.
      const words = /hetjob|packjob/i.exec(directive) ?? wordsOf(directive);
      return words.map((text) => ({ text, line: index + 1 }));
    }),
  );
}

/** The index of the first line that is neither blank nor a comment, or else the number of lines. */
export function firstCommandOf(lines: readonly string[]): number {
  const index = lines.findIndex((line) => !/^\s*(#|$)/.test(line));
  return index < 0 ? lines.length : index;
}

function read(words: readonly Word[]): Option[] {
  const options: Option[] = [];
  for (let at = 0; at < words.length; at++) {
    const { text, line } = words[at] as Word;
    const next = words[at + 1]?.text;
    for (const { name, value, word, takesValue } of partsOf(text, line !== undefined)) {
      // An option that is not in the table may or may not take a value.
      const takesNext = value === undefined && next !== undefined && next !== ':' && (takesValue ?? next[0] !== '-');
      options.push({ name, line, ...(takesNext ? { value: next, words: [word, next] } : { value, words: [word] }) });
      if (takesNext) at++;
    }
  }
  return options;
}

interface Part {
  readonly name: string;
  readonly word: string;
  readonly value?: string;
  readonly takesValue: boolean | undefined;
}

function partsOf(word: string, isDirective: boolean): Part[] {
  if (word === ':' || (isDirective && /^(het|pack)job$/i.test(word))) return [{ name: ':', word, takesValue: false }];
  const [, long, value] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
  if (long !== undefined) {
    // What is ambiguous in one version of Slurm may not be in another.
    const candidates = optionsNamed(long);
    const known = candidates.find(({ name }) => FORBIDDEN.has(name)) ?? candidates[0];
    return [{ name: known?.name ?? long, word, value, takesValue: known?.takesValue }];
  }
  if (!/^-[A-Za-z]/.test(word)) return [{ name: '', word, takesValue: false }];
  const [letter, rest] = [word.slice(0, 2), word.slice(2)];
  const { name = letter, takesValue } = optionLettered(word.charAt(1)) ?? {};
  if (takesValue !== false) return [{ name, word, value: rest || undefined, takesValue }];
  return [{ name, word: letter, takesValue }, ...(rest ? partsOf(`-${rest}`, isDirective) : [])];
}

/** Quotes group, a backslash escapes, and a bare `#` begins a comment. */
function wordsOf(directive: string): string[] {
  const words = [''];
  let quote: string | undefined;
  let escaped = false;
  for (const character of directive) {
    // As in sbatch, a backslash does not keep a space inside a word.
    if (!quote && /[ \t\v\f\r]/.test(character)) words.push('');
    else if (escaped) words[words.length - 1] += character;
    else if (character === quote) quote = undefined;
    else if (!quote && (character === '"' || character === "'")) quote = character;
    else if (!quote && character === '#') break;
    else if (character !== '\\') words[words.length - 1] += character;
    escaped = !escaped && character === '\\';
  }
  return words.filter((word) => word !== '');
}
