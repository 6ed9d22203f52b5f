export { StoreFileError } from './errors.js';
export { FORMAT_VERSION } from './format.js';
export { type SqliteOptions, SqliteStore } from './store.js';
