import { argumentFor, commandLine } from '../../report/commands.js';
import { columns } from '../../report/layout.js';
import { writeStarter } from '../../story/format/starter.js';
import { conclude, EXIT, type OutputFlags } from '../output.js';

export function init(flags: OutputFlags & { readonly folder: string }): void {
  const starter = writeStarter(flags.folder);
  const rows = [
    [starter.created ? 'wrote' : 'kept', starter.scenario],
    ['wrote', starter.schema],
    ['next', commandLine(['run', argumentFor(starter.scenario)])],
  ];
  conclude(flags, EXIT.held, starter, [columns(rows).join('\n')]);
}
