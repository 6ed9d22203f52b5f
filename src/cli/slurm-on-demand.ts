import type { Backend } from '../core/ports.js';

/** For commands that may never call Slurm, and that must do their part in the record even where it is missing. */
export function slurmOnDemand(namespace: string | undefined): Backend {
  let loading: Promise<Backend> | undefined;
  const slurm = () => {
    loading ??= import('../adapters/slurm/index.js').then(({ SlurmBackend }) => new SlurmBackend({ namespace }));
    return loading;
  };
  return {
    // Only a submit reads it, and that connects to the cluster.
    callBound: Number.NaN,
    start: async (...call) => (await slurm()).start(...call),
    find: async (...call) => (await slurm()).find(...call),
    open: async (...call) => (await slurm()).open(...call),
    stop: async (...call) => (await slurm()).stop(...call),
    stopJob: async (...call) => (await slurm()).stopJob(...call),
  };
}
