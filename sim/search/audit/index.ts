export { type Audit, auditRecord } from './audit.js';
export { traceOfRecord } from './trace.js';
