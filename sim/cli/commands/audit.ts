import { type AuditOptions, audit } from '../../audit/command.js';
import { wantsColor } from '../output.js';

export async function auditCommand(flags: AuditOptions): Promise<void> {
  process.exitCode = await audit({ ...flags, color: wantsColor(flags) });
}
