import { type Duration, MINUTE, SECOND } from '../../../src/core/time.js';
import type { WorldSettings } from '../../world/settings.js';
import { STORE_KINDS } from '../stack/disk.js';
import type { Cluster } from '../stack/stack.js';

/** The first value of each is that of a plain cluster. */
export const SITES = {
  /** Formats, and what `RequeueExit` and an exit in the grace time mean. */
  version: ['24.11', '22.05'],
  accounting: [false, true],
  /** With `grace`, a script saves and exits 0. With `suspend`, every job was suspended once on its way. */
  preemption: ['none', 'grace', 'suspend'],
  /** Whether a cancelled script dies of its signal or exits 0. */
  onTerm: ['dies', 'exits'],
  prolog: [false, true],
  /** Nodes that are started for their first job, and switched off and not on again by `power-off-node`. */
  cloud: [false, true],
  /** Whether a lost node's daemon died, or was only cut off. */
  loss: ['daemon', 'network'],
  /** A controller that is `frozen` in an outage carries out the calls when it thaws. */
  outage: ['down', 'frozen'],
  /** With `nodes`, as under `PrivateData`, no user may look at them. */
  hidden: ['nothing', 'partition', 'nodes'],
  /** What the site's own sbatch prints round the id. */
  sbatch: ['plain', 'banner', 'words', 'suffix'],
  pbsPlugin: [false, true],
  /** A purged object's id goes at once to another job of the user's. */
  reusesIds: [false, true],
  /** Another user has a job whose comment poses as rows of a listing. */
  strangers: [false, true],
  rateLimit: [false, true],
  forcesRequeue: ['never', 'exit', 'exit-hold', 'prolog', 'resume'],
  auth: ['munge', 'slurm', 'token', 'jwt', 'unknown'],
  /** Whether `AuthInfo` sets the credential's lifetime. */
  ttl: [true, false],
  /** With a short `MessageTimeout`, a client says that it has had no reply before its caller gives up on it. */
  patience: ['usual', 'short'],
  /** Picks among Slurm's words for a refusal, or for a job that cannot start. */
  wording: ['0', '1', '2', '3', '4', '5', '6', '7'],
  script: [
    ...['plain', 'directives', 'exports', 'perl', 'windows', 'inherits-nothing'],
    ...['depends', 'singleton', 'variables', 'escapes', 'polyglot', 'no-commands'],
  ],
  /** The submitter first tries scripts and options that must be refused. */
  drafts: [false, true],
  store: STORE_KINDS,
  /** The backend's options, and a `watch` on top of it. */
  backend: ['default', 'serial', 'own-jobs'],
  watch: [false, true],
} as const;

export type SlurmSite = { readonly [Key in keyof typeof SITES]: (typeof SITES)[Key][number] };

export const USER = { id: 1000, name: 'ann', home: '/home/ann' } as const;
export const STRANGER = 2000;
/** The id of a job of the user's that has completed, on which a script may depend. */
export const FORERUNNER = 100;

export function siteOf(cluster: Cluster): SlurmSite {
  return cluster.site as SlurmSite;
}

/** One of the texts: the site says where to begin, and each `turn` takes the next. */
export function wordingOf<Text>(site: SlurmSite, texts: readonly Text[], turn: number): Text {
  const first = Math.floor((Number(site.wording) * texts.length) / SITES.wording.length);
  return texts[(first + turn) % texts.length] as Text;
}

/** The credential's lifetime and the backend's margin make up the world's `callBound`. */
export function credentialLifetime({ callBound }: WorldSettings): Duration {
  return Math.max(1, Math.floor(callBound / 2 / SECOND)) * SECOND;
}

/** What the site's settings say of it, which may be longer than any that the world needs. */
export function statedLifetime({ auth, ttl, version }: SlurmSite, settings: WorldSettings): Duration {
  if (auth === 'jwt') return 30 * MINUTE;
  if (ttl) return credentialLifetime(settings);
  return auth === 'slurm' && version !== '22.05' ? MINUTE : 5 * MINUTE;
}

/** It came with 23.02. */
export function limitsRate(site: SlurmSite): boolean {
  return site.rateLimit && site.version !== '22.05';
}
