import { describe, test } from 'vitest';
import {
  backendCases,
  cessationCases,
  clusterCases,
  holderCases,
  requeuerCases,
} from '../../src/adapters/conformance/index.js';
import { backendFixture, clusterFixture } from './fixture.js';

describe.concurrent('Slurm conforms', () => {
  for (const { name, run } of [...cessationCases, ...clusterCases]) {
    test(name, async (context) => run(await clusterFixture(context)));
  }
  for (const { name, run } of [...backendCases, ...holderCases, ...requeuerCases]) {
    test(name, async (context) => run(await backendFixture(context)));
  }
});
