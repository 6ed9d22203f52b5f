import { END_CAUSES, type EndCause } from '../../core/objects.js';
import { quote, speller, unknownWord } from '../../core/words.js';
import { parseDuration } from '../../text/duration.js';
import { toggle, valued } from '../../text/flags.js';

export const FORCE = toggle('Record the job even if Slurm refuses it now, or a file that it names requeues wrongly');

export const SUBMIT_FLAGS = {
  id: valued('id', "The job's id [default: the script's --job-name, or the file's name]", String),
  name: valued('name', 'A label for people', String),
  'resubmit-on': valued('resubmit-on', `Submit again after these ends: ${END_CAUSES.join(', ')}`, (given) =>
    itemsOf(given).map((item): EndCause => wordOf('cause', item, END_CAUSES)),
  ),
  'exit-codes': valued('exit-codes', 'Submit again after a failure with one of these exit codes', (given) =>
    itemsOf(given).map((item) => wholeOf(item, 255)),
  ),
  'max-resubmits': valued('max-resubmits', 'How often each of those two may apply [default: 10]', wholeOf),
  'resubmit-after': valued('resubmit-after', 'The back-off before they do [default: 0s]', parseDuration),
  checkpoint: valued('checkpoint', 'shared, or private if two copies at once do no harm [default: shared]', (given) =>
    wordOf('checkpoint', given, ['private', 'shared']),
  ),
  sbatch: valued('sbatch', "An argument for sbatch that is not one of Slurm's own options", String),
  rerun: toggle('If the job has settled, run it again as the file now is'),
  force: FORCE,
} as const;

function itemsOf(list: string): string[] {
  return list.split(',').map((item) => item.trim());
}

function wordOf<const Word extends string>(noun: string, given: string, words: readonly Word[]): Word {
  const word = speller(words)(given);
  if (word === undefined) throw new Error(unknownWord(noun, given, words));
  return word;
}

function wholeOf(given: string, most = 1_000_000): number {
  if (/^\d+$/.test(given) && Number(given) <= most) return Number(given);
  throw new Error(`${quote(given)} is not a whole number from 0 to ${most}`);
}
