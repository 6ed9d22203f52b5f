import { UnavailableError } from '../../errors.js';
import { type Duration, SECOND } from '../../time.js';

/** What the cluster's settings mean for the protocol. */
export interface Site {
  /** The controller drops a request whose credential is older than this. */
  readonly credentialLifetime: Duration;
  /** From SIGTERM to SIGKILL. */
  readonly killWait: Duration;
  readonly identityWeakened: string | undefined;
}

const MUNGE_LIFETIME = 300;
/** In seconds, where `AuthInfo` has no `ttl`. */
const LIFETIMES: Readonly<Record<string, number>> = {
  'auth/munge': MUNGE_LIFETIME,
  'auth/slurm': 60,
  'auth/jwt': 1800,
};

/** Reads `scontrol show config`. */
export function parseSite(config: string): Site {
  const setting = (name: string) => new RegExp(`^${name} *= *(?!\\(null\\))(\\S.*)$`, 'm').exec(config)?.[1]?.trim();
  const auth = setting('AuthType');
  if (auth === undefined) throw new UnavailableError('scontrol show config printed no AuthType');
  const ttl = auth === 'auth/jwt' ? 0 : Number(/(?:^|,)ttl=(\d+)/.exec(setting('AuthInfo') ?? '')?.[1] ?? 0);
  // From 23.11 a clear requeue bit outranks these two.
  const exitsRequeue = !(Number.parseFloat(setting('SLURM_VERSION') ?? '') >= 23.11);
  const reasons = [
    !(auth in LIFETIMES) && `AuthType=${auth} sets no known bound on how late a request can land`,
    /ForceRequeueOnFail/i.test(setting('PrologFlags') ?? '') && forces('PrologFlags=ForceRequeueOnFail'),
    /requeue_on_resume_failure/i.test(setting('SchedulerParameters') ?? '') &&
      forces('SchedulerParameters=requeue_on_resume_failure'),
    ...['RequeueExit', 'RequeueExitHold'].map((name) => exitsRequeue && setting(name) && forces(name)),
  ];
  return {
    credentialLifetime: (ttl || (LIFETIMES[auth] ?? MUNGE_LIFETIME)) * SECOND,
    killWait: Number.parseInt(setting('KillWait') ?? '30', 10) * SECOND,
    identityWeakened: reasons.filter(Boolean).join('; ') || undefined,
  };
}

function forces(setting: string): string {
  return `${setting} requeues jobs that forbid it`;
}
