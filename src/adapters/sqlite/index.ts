export { StoreFileError } from './errors.js';
export { FORMAT_VERSION } from './format.js';
export { type NewRecord, type SqliteOptions, SqliteStore } from './store.js';
