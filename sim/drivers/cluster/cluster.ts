import type { Environment } from '../../../src/adapters/slurm/environment.js';

/** A cluster on this host for one story alone, whose daemons are ours to kill. */
export interface Cluster {
  readonly environment: Environment;
  /** Runs one of Slurm's commands as the administrator. */
  slurm(program: string, words: string[]): Promise<string>;
  freeze(): void;
  thaw(): void;
  killNode(node: string): void;
  /** Starts the daemons that were killed. */
  restoreNodes(): Promise<void>;
  /** Returns once no ended job is left. */
  purge(): Promise<void>;
}

export const STORY_PARTITION = 'story';
export const URGENT_PARTITION = 'urgent';

/** Lines of slurm.conf that leave the timing to the story: Slurm's own timers are off, or outlast it. */
export const CLUSTER_SETTINGS: readonly string[] = [
  'KillWait=600',
  'MinJobAge=86400',
  'SlurmdTimeout=600',
  'PreemptType=preempt/partition_prio',
  'PreemptMode=REQUEUE',
  `PartitionName=${STORY_PARTITION} Nodes=ALL State=DOWN`,
  `PartitionName=${URGENT_PARTITION} Nodes=ALL PriorityTier=2`,
];
