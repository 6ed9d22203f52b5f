import { SECOND } from '../../../src/core/time.js';
import type { Controller } from './controller.js';
import { credentialLifetime, limitsRate, type SlurmSite, wordingOf } from './sites.js';
import { seconds } from './text.js';

/** All let two requests through in a second. */
const RATE_LIMITS = ['rl_enable', 'enable_configless,rl_enable,rl_refill_period=10,rl_refill_rate=20'];

/** As `scontrol show config`, for the settings that bear on supervision. The other cluster differs only in its port. */
export function configText({ site, cluster }: Controller, isElsewhere: boolean): string {
  const isOld = site.version === '22.05';
  const none = (oldWord: string) => (isOld ? oldWord : '(null)');
  const where = (isSo: boolean, value: string) => (isSo ? value : '(null)');
  const settings = {
    AccountingStorageType: site.accounting ? 'accounting_storage/slurmdbd' : none('accounting_storage/none'),
    AuthInfo: where(site.ttl, `cred_expire=5,ttl=${credentialLifetime(cluster.settings) / SECOND}`),
    AuthType: `auth/${{ munge: 'munge', slurm: isOld ? 'munge' : 'slurm', token: 'munge', jwt: 'jwt', unknown: 'site' }[site.auth]}`,
    ClusterName: 'cluster',
    JobRequeue: requeuesJobs(site) ? (isOld ? '1' : 'yes') : '0',
    KillWait: `${Math.ceil(cluster.settings.killWait / SECOND)} sec`,
    PreemptType: site.preemption === 'none' ? none('preempt/none') : 'preempt/partition_prio',
    ...(isOld ? { Prolog: where(site.prolog, '/etc/prolog') } : site.prolog && { 'Prolog[0]': '/etc/prolog' }),
    PrologEpilogTimeout: '65534',
    PrologFlags: where(site.forcesRequeue === 'prolog', 'Alloc,ForceRequeueOnFail'),
    RequeueExit: where(site.forcesRequeue === 'exit', '42'),
    RequeueExitHold: where(site.forcesRequeue === 'exit-hold', '43'),
    SchedulerParameters: where(site.forcesRequeue === 'resume', 'requeue_on_resume_failure'),
    'SlurmctldHost[0]': 'head(10.0.0.1)',
    SlurmctldPort: isElsewhere ? '7817' : '6817',
    SlurmctldParameters: where(limitsRate(site), wordingOf(site, RATE_LIMITS, 0)),
    SLURM_VERSION: isOld ? '22.05.8' : '24.11.5',
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name.padEnd(23)} = ${value}\n`);
  return `Configuration data as of ${seconds(cluster.now)}\n${lines.join('')}`;
}

/** Whether one copy at a time cannot be promised there. From 23.11.5 a clear requeue bit outranks `RequeueExit`. */
export function weakensIdentity({ forcesRequeue, version, auth }: SlurmSite): boolean {
  if (auth === 'token' || auth === 'unknown') return true;
  return forcesRequeue.startsWith('exit') ? version === '22.05' : forcesRequeue !== 'never';
}

/** Under plain sbatch. */
export function requeuesJobs({ preemption }: SlurmSite): boolean {
  return preemption !== 'suspend';
}
