import type { Model, Visit } from '../sim/engine/index.js';

const [WORKING, PREPARED, COMMITTED, ABORTED] = [0, 1, 2, 3];
const TM_INIT = 0;
const TM_COMMITTED = 1;
const TM_ABORTED = 2;

/** A move is its rule, plus RULE_SPAN times its manager. */
const RULES = ['TMCommit', 'TMAbort', 'TMHear', 'RMPrepare', 'RMGiveUp', 'RMHearCommit', 'RMHearAbort'];
const [TM_COMMIT, TM_ABORT, TM_HEAR, RM_PREPARE, RM_GIVE_UP, RM_HEAR_COMMIT, RM_HEAR_ABORT] = [0, 1, 2, 3, 4, 5, 6];
const RULE_SPAN = 8;

export const MOST_MANAGERS = 14;

/** The variables of models/twophase.pml. `rm` has two bits for each manager; `seen` and `prep` have one. */
export class TwoPhase {
  constructor(
    readonly rm: number,
    readonly tm: number,
    readonly seen: number,
    readonly prep: number,
    readonly mCommit: number,
    readonly mAbort: number,
  ) {}
}

const rmOf = (rm: number, manager: number): number => (rm >> (2 * manager)) & 3;
const withRm = (rm: number, manager: number, value: number): number =>
  (rm & ~(3 << (2 * manager))) | (value << (2 * manager));

function apply(state: TwoPhase, rule: number, manager: number): TwoPhase {
  let { rm, tm, seen, prep, mCommit, mAbort } = state;
  if (rule === TM_COMMIT) {
    tm = TM_COMMITTED;
    mCommit = 1;
  } else if (rule === TM_ABORT) {
    tm = TM_ABORTED;
    mAbort = 1;
  } else if (rule === TM_HEAR) {
    seen |= 1 << manager;
  } else if (rule === RM_PREPARE) {
    rm = withRm(rm, manager, PREPARED);
    prep |= 1 << manager;
  } else {
    rm = withRm(rm, manager, rule === RM_HEAR_COMMIT ? COMMITTED : ABORTED);
  }
  const same = rm === state.rm && tm === state.tm && seen === state.seen;
  return same ? state : new TwoPhase(rm, tm, seen, prep, mCommit, mAbort);
}

function fire(state: TwoPhase, rule: number, manager: number, visit: Visit<TwoPhase>): void {
  visit(rule + RULE_SPAN * manager, apply(state, rule, manager));
}

export interface TwoPhaseOptions {
  readonly managers: number;
  /** The mistake of committing without having heard the last manager. */
  readonly broken?: boolean;
}

/** Two-phase commit, rule for rule as in models/twophase.pml, with no reduction: 6^N + 4^N + 2^N states. */
export function createModel({ managers, broken = false }: TwoPhaseOptions): Model<TwoPhase> {
  const awaited = (1 << (broken ? managers - 1 : managers)) - 1;
  return {
    initial: [new TwoPhase(0, TM_INIT, 0, 0, 0, 0)],
    successors(state, visit) {
      const { rm, tm, seen, prep, mCommit, mAbort } = state;
      if (tm === TM_INIT && seen === awaited) fire(state, TM_COMMIT, 0, visit);
      if (tm === TM_INIT) fire(state, TM_ABORT, 0, visit);
      for (let manager = 0; manager < managers; manager++) {
        if (tm === TM_INIT && prep & (1 << manager)) fire(state, TM_HEAR, manager, visit);
        if (rmOf(rm, manager) === WORKING) {
          fire(state, RM_PREPARE, manager, visit);
          fire(state, RM_GIVE_UP, manager, visit);
        }
        if (mCommit) fire(state, RM_HEAR_COMMIT, manager, visit);
        if (mAbort) fire(state, RM_HEAR_ABORT, manager, visit);
      }
    },
    successor: (state, move) => apply(state, move % RULE_SPAN, (move / RULE_SPAN) | 0),
    fingerprint({ rm, tm, seen, prep, mCommit, mAbort }, hasher) {
      hasher.word(rm);
      hasher.word(tm | (mCommit << 2) | (mAbort << 3) | (seen << 4) | (prep << (4 + MOST_MANAGERS)));
    },
    properties: {
      consistent({ rm }) {
        // COMMITTED and ABORTED are the values with the upper bit set; the lower bit tells them apart.
        const decided = (rm >> 1) & 0x55555555;
        return (decided & rm) === 0 || (decided & ~rm) === 0;
      },
    },
    describe(_state, move) {
      const rule = move % RULE_SPAN;
      return rule < TM_HEAR ? `${RULES[rule]}` : `${RULES[rule]} ${Math.floor(move / RULE_SPAN)}`;
    },
  };
}
