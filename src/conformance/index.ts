export { ownerCases, recordsCases, type StoreCase, type StoreFixture, storeCases } from './store.js';
