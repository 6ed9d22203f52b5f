import { optionLettered, optionsNamed } from '../../adapters/slurm/option-table.js';

/** The parts of a command line that are not for yargs, which would read them as flags or take their quotes off. */
export interface PassedOn {
  readonly sbatch: readonly string[];
  readonly afterDashes: readonly string[];
}

const OURS = ['--help', '-h', '--version'];

/** `submit` takes sbatch's own options, as sbatch does, and the script's arguments after `--`. */
export function splitWords(given: readonly string[]): PassedOn & { readonly words: readonly string[] } {
  const command = given.find((word, index) => !word.startsWith('-') && given[index - 1] !== '--store');
  if (command !== 'submit') return { words: given, sbatch: [], afterDashes: [] };
  const words: string[] = [];
  const sbatch: string[] = [];
  const left = [...given];
  for (let word = left.shift(); word !== undefined && word !== '--'; word = left.shift()) {
    const option = OURS.includes(word) ? undefined : sbatchOption(word);
    if (word.startsWith('--sbatch=')) sbatch.push(word.slice('--sbatch='.length));
    else if (word === '--sbatch' && left.length > 0) sbatch.push(...left.splice(0, 1));
    else if (option) sbatch.push(word, ...left.splice(0, option.takesValue && !/^--.*=|^-\w./s.test(word) ? 1 : 0));
    else words.push(word);
  }
  return { words, sbatch, afterDashes: left };
}

/** Not by an abbreviation, which may be a slip in one of our own flags. */
function sbatchOption(word: string) {
  const name = /^--([\w-]+)(=|$)/.exec(word)?.[1];
  if (name !== undefined) return optionsNamed(name).find((option) => option.name === name);
  return /^-[A-Za-z]/.test(word) ? optionLettered(word.charAt(1)) : undefined;
}
