import { type AuditOptions, audit } from '../audit-store.js';
import { conclude, EXIT, type OutputFlags, wantsColor } from '../output.js';

export async function auditCommand(flags: AuditOptions & OutputFlags): Promise<void> {
  const { result, report } = await audit({ ...flags, color: wantsColor(flags) });
  conclude(flags, result.ok ? EXIT.held : EXIT.failed, result, [report]);
}
