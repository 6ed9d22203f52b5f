// The kinds of change to a world, as bits, by whom they concern.

/** A working supervisor's next pass could go differently. */
export const FOR_WORKERS = 1;
/** Any change but a repeated "not ceased". */
export const PROGRESS = 2;
/** The poll of a supervisor that stands by for the lease could go differently. */
export const FOR_STANDBYS = 4;
/** It is a disturbance, a fault or the cluster's own doing. */
export const FROM_OUTSIDE = 8;

export const ORDINARY_CHANGE = FOR_WORKERS | PROGRESS;
export const EVERY_CHANGE = ORDINARY_CHANGE | FOR_STANDBYS | FROM_OUTSIDE;
