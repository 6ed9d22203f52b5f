/** How much an entry tells: polling, a step that the story implies, a turn of the story, or a disturbance. */
export const ROUTINE = 0;
export const DETAIL = 1;
export const STORY = 2;
export const DISTURBED = 3;
export type Importance = typeof ROUTINE | typeof DETAIL | typeof STORY | typeof DISTURBED;
