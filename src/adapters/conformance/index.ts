export { backendCases, holderCases, requeuerCases } from './backend.js';
export { cessationCases, clusterCases } from './backend-cluster.js';
export type { BackendCase, BackendFixture, ClusterFixture } from './backend-probe.js';
export { ownerCases, recordsCases, type StoreCase, type StoreFixture, storeCases } from './store.js';
