import { UnavailableError } from '../../core/errors.js';
import { type Duration, type Instant, SECOND } from '../../core/time.js';
import { instantOf } from './rows.js';

/** What the cluster's settings mean for the protocol. */
export interface Site {
  /** `name@host:port`. Many clusters keep a default name, so the name alone tells none apart. */
  readonly cluster: string;
  /** On the controller's clock. */
  readonly readAt: Instant | undefined;
  /** The controller drops a request whose credential is older than this. */
  readonly credentialLifetime: Duration;
  /** From SIGTERM to SIGKILL. */
  readonly killWait: Duration;
  readonly identityWeakened: string | undefined;
  readonly hasAccounting: boolean;
  /** A script of the site's runs before each job, and can fail it. */
  readonly hasProlog: boolean;
  /** A job that exits in the grace time of a preemption is accounted as if it had finished. */
  readonly hidesGraceExits: boolean;
  /** The least time between listings that leaves half of the user's rate limit to other calls. */
  readonly listingInterval: Duration;
}

const MUNGE_LIFETIME = 300;
/** In seconds, where `AuthInfo` has no `ttl`. */
const LIFETIMES: Readonly<Record<string, number>> = {
  'auth/munge': MUNGE_LIFETIME,
  'auth/slurm': 60,
  'auth/jwt': 1800,
};

const REQUESTS_PER_LISTING = 4;

/** Reads `scontrol show config`. With a token in their environment, clients use that whatever the `AuthType`. */
export function parseSite(config: string, hasToken = false): Site {
  const setting = (name: string) => new RegExp(`^${name} *= *(?!\\(null\\))(\\S.*)$`, 'm').exec(config)?.[1]?.trim();
  const auth = setting('AuthType');
  if (auth === undefined) throw new UnavailableError('scontrol show config printed no AuthType');
  const ttl = auth === 'auth/jwt' ? 0 : Number(/(?:^|,)ttl=(\d+)/.exec(setting('AuthInfo') ?? '')?.[1] ?? 0);
  const version = setting('SLURM_VERSION') ?? '';
  // From 23.11.5 a clear requeue bit outranks these two.
  const exitsRequeue = isBefore(version, '23.11.5');
  const reasons = [
    hasToken && auth !== 'auth/jwt' && 'a request made with SLURM_JWT can land for as long as the token lasts',
    !(auth in LIFETIMES) && `AuthType=${auth} sets no known bound on how late a request can land`,
    /ForceRequeueOnFail/i.test(setting('PrologFlags') ?? '') && forces('PrologFlags=ForceRequeueOnFail'),
    /requeue_on_resume_failure/i.test(setting('SchedulerParameters') ?? '') &&
      forces('SchedulerParameters=requeue_on_resume_failure'),
    ...['RequeueExit', 'RequeueExitHold'].map((name) => exitsRequeue && setting(name) && forces(name)),
  ];
  const host = setting('SlurmctldHost\\[0\\]')?.replace(/\(.*/, '');
  return {
    cluster: `${setting('ClusterName')}@${host}:${Number.parseInt(setting('SlurmctldPort') ?? '', 10)}`,
    readAt: instantOf(/^Configuration data as of (\S+)/m.exec(config)?.[1]),
    hasAccounting: setting('AccountingStorageType') === 'accounting_storage/slurmdbd',
    hasProlog: setting('Prolog(?:Slurmctld)?(?:\\[0\\])?') !== undefined,
    hidesGraceExits: isBefore(version, '24.05') && !/^(preempt\/none)?$/.test(setting('PreemptType') ?? ''),
    listingInterval: listingIntervalUnder(setting('SlurmctldParameters') ?? ''),
    credentialLifetime: (ttl || (LIFETIMES[auth] ?? MUNGE_LIFETIME)) * SECOND,
    killWait: Number.parseInt(setting('KillWait') ?? '30', 10) * SECOND,
    identityWeakened: reasons.filter(Boolean).join('; ') || undefined,
  };
}

function isBefore(version: string, other: string): boolean {
  const [own, others] = [version, other].map((text) => text.split('.').map((part) => Number.parseInt(part, 10) || 0));
  const differences = others?.map((part, index) => (own?.[index] ?? 0) - part) ?? [];
  return (differences.find(Boolean) ?? 0) < 0;
}

/** A client that is over the limit sleeps without a word, until its caller gives up on it. */
function listingIntervalUnder(parameters: string): Duration {
  if (!/\brl_enable\b/i.test(parameters)) return 0;
  const numberOf = (name: string) => Number(new RegExp(`\\b${name}=(\\d+)`, 'i').exec(parameters)?.[1]);
  return (2 * REQUESTS_PER_LISTING * (numberOf('rl_refill_period') || 1) * SECOND) / (numberOf('rl_refill_rate') || 2);
}

function forces(setting: string): string {
  return `${setting} requeues jobs that forbid it`;
}
