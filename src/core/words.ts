import { distance } from 'fastest-levenshtein';
import { SYNONYMS } from './synonyms.js';

const LONGEST_QUOTE = 60;
const MOST_GUESSES = 3;
/** Up to this length, one changed letter more often makes another word than a slip: `host` is no `lost`. */
const SHORT_WORD = 4;

/** What is left of a word once case and separators are gone: the same for all its spellings. */
export function normalizeWord(word: string): string {
  return word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_.\p{Pd}]+/gu, '');
}

/** Gives the word that a text spells, if it spells one. */
export function speller<Word extends string>(words: readonly Word[]): (text: string) => Word | undefined {
  const known = new Map<string, Word>([
    ...words.map((word) => [normalizeWord(word), word] as const),
    ...words.map((word) => [word, word] as const),
  ]);
  return (text) => known.get(text) ?? known.get(normalizeWord(text));
}

export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

/** Names the valid word that was surely meant, and otherwise all of them: a wrong guess could change a plan's meaning. */
export function unknownWord(noun: string, text: string, words: readonly string[]): string {
  const unknown = `unknown ${noun} ${quote(text)}`;
  if (words.length === 0) return `${unknown}; none is valid here`;
  const typed = normalizeWord(text).slice(0, LONGEST_QUOTE);
  const meant = [synonymsOf, misspellingsOf, completionsOf]
    .map((guess) => guess(typed, words))
    .find((guesses) => guesses.length > 0);
  if (!meant || meant.length > MOST_GUESSES) return `${unknown}; valid here: ${words.join(', ')}`;
  return `${unknown}; did you mean ${meant.map((word) => `"${word}"`).join(' or ')}?`;
}

function synonymsOf(typed: string, words: readonly string[]): string[] {
  return words.filter(
    (word) => Object.hasOwn(SYNONYMS, word) && SYNONYMS[word]?.some((other) => normalizeWord(other) === typed),
  );
}

/** One slip in a short word, two in a long one. Swapping two letters is one slip. */
function misspellingsOf(typed: string, words: readonly string[]): string[] {
  const swapped = [...typed].map(
    (letter, at) => typed.slice(0, at) + typed.charAt(at + 1) + letter + typed.slice(at + 2),
  );
  const slips = words.map(normalizeWord).map((word) => {
    if (word === typed) return 0;
    if (swapped.includes(word)) return 1;
    return word.length === typed.length && word.length <= SHORT_WORD ? Number.POSITIVE_INFINITY : distance(typed, word);
  });
  const fewest = Math.min(...slips);
  const allowed = typed.length < 3 ? 0 : typed.length < 8 ? 1 : 2;
  return fewest <= allowed ? words.filter((_, index) => slips[index] === fewest) : [];
}

/** The beginning of a word, or a word with another ending. */
function completionsOf(typed: string, words: readonly string[]): string[] {
  const begins = (whole: string, start: string) => start.length >= 4 && whole.startsWith(start);
  return words.filter(
    (word) =>
      begins(normalizeWord(word), typed) || (begins(typed, normalizeWord(word)) && typed.length <= word.length + 4),
  );
}
