import { closest, distance } from 'fastest-levenshtein';

const LONGEST_QUOTE = 60;

/** What is left of a word once case and separators are gone: all its spellings fold alike. */
export function fold(word: string): string {
  return word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_.\p{Pd}]+/gu, '');
}

/** Gives the word that a text spells, if it spells one. */
export function speller<Word extends string>(words: readonly Word[]): (text: string) => Word | undefined {
  const known = new Map<string, Word>([
    ...words.map((word) => [fold(word), word] as const),
    ...words.map((word) => [word, word] as const),
  ]);
  return (text) => known.get(text) ?? known.get(fold(text));
}

export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

/** Names the nearest valid word, and all of them when none is near. */
export function unknownWord(noun: string, text: string, words: readonly string[]): string {
  const unknown = `unknown ${noun} ${quote(text)}`;
  const typed = fold(text).slice(0, LONGEST_QUOTE);
  const folded = words.map(fold);
  const best = closest(typed, folded);
  const near = best !== undefined && distance(typed, best) <= Math.max(2, typed.length / 3);
  const alike = near ? best : folded.find((word) => typed.length > 2 && (word.includes(typed) || typed.includes(word)));
  const nearest = words[folded.indexOf(alike ?? best)];
  if (nearest === undefined) return `${unknown}; none is valid here`;
  const guess = `${unknown}; did you mean "${nearest}"?`;
  return near || words.length === 1 ? guess : `${guess} Valid here: ${words.join(', ')}`;
}
