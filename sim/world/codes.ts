import { STEP_KINDS } from '../../src/core/next/steps.js';
import { END_CAUSES, OBJECT_STATES } from '../../src/core/objects.js';
import { ESCALATION_KINDS, FACT_KINDS } from '../../src/core/record/facts.js';
import { STATES } from '../../src/core/record/job.js';
import type { Result } from '../../src/core/requests.js';
import { FAULT_KINDS } from './disturbance-types.js';
import { CALL_NAMES, HAPPENINGS } from './event-names.js';

// Words as small numbers, for tables and hashes.

/** Every event looks words up, and a guess from a word's length and two of its letters is quicker than a Map. */
function coder<Word extends string>(words: readonly Word[]): (word: Word | undefined) => number {
  const likely = new Uint8Array(256);
  for (const [code, word] of words.entries()) likely[slotOf(word)] = code;
  return (word) => {
    if (word === undefined) return -1;
    const code = likely[slotOf(word)] as number;
    return words[code] === word ? code : words.indexOf(word);
  };
}

function slotOf(word: string): number {
  return (word.length * 29 + word.charCodeAt(0) * 5 + word.charCodeAt(2)) & 255;
}

export const callCode = coder<string>(CALL_NAMES);
export const factCode = coder(FACT_KINDS);
export const stepCode = coder(STEP_KINDS);
export const faultCode = coder(FAULT_KINDS);
export const happeningCode = coder(HAPPENINGS);
export const stateCode = coder(STATES);
export const objectStateCode = coder(OBJECT_STATES);
export const escalationCode = coder(ESCALATION_KINDS);
export const causeCode = coder([...END_CAUSES, 'submit-refused', 'cancelled', 'requeue']);
export const resultCode = coder<Result['kind']>([
  'done',
  'leased',
  'record',
  'found',
  'started',
  'swept',
  'answered',
  'refused',
  'busy',
  'unknown',
  'conflict',
  'not-owner',
  'not-found',
]);
