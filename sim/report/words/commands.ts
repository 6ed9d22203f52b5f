import type { CommandNote } from '../../world/trace.js';
import { shellWord } from '../layout.js';
import type { Shown } from '../shown.js';
import { faultWords } from './requests.js';

/** A listing's format, or a script's path, would fill the screen. */
const LONGEST_LINE = 150;

/** The adapter's messages among these events, as a shell would show them. `isWhole` cuts none short. */
export function commandLines(events: readonly (Shown | undefined)[], isWhole = false): string[] {
  return events.flatMap((event) => event?.commands ?? []).map((note) => commandWords(note, isWhole));
}

function commandWords({ words, fault, outcome }: CommandNote, isWhole: boolean): string {
  const line = words.map(shellWord).join(' ');
  const fate = [fault && faultWords(fault), outcome].filter(Boolean).join(', ');
  return `$ ${isWhole || line.length <= LONGEST_LINE ? line : `${line.slice(0, LONGEST_LINE)}…`}${fate && `  → ${fate}`}`;
}
