import type { Result } from '../../src/drive/requests.js';
import { STEP_KINDS } from '../../src/next/steps.js';
import { END_CAUSES, OBJECT_STATES } from '../../src/objects.js';
import { ESCALATION_KINDS, FACT_KINDS } from '../../src/record/facts.js';
import { STATES } from '../../src/record/job.js';
import { CALL_NAMES, FAULT_KINDS, HAPPENINGS } from '../scenario/scenario.js';

// Words as small numbers, for tables and hashes.

function coder<Word extends string>(words: readonly Word[]): (word: Word | undefined) => number {
  const codes = new Map<Word | undefined, number>(words.map((word, code) => [word, code]));
  return (word) => codes.get(word) ?? -1;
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
