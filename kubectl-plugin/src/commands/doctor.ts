import type { Diagnosis } from '@mcad/client';
import { ClusterCommand } from '../cli/ClusterCommand';
import { example } from '../cli/example';
import { EXIT_CODES } from '../cli/exitCodes';
import { renderDiagnosis } from '../doctor/renderDiagnosis';

export class Doctor extends ClusterCommand {
  static summary =
    'Check the installation and your rights, with a fix for each fault.';

  static description =
    'It exits with 3 if a check has failed, and with 1 if the server cannot be asked. What you have no right to see is named as not checked.';

  static examples = [
    example('When nothing starts, or a command is refused:', 'doctor'),
    example("As an admin, a user's rights:", 'doctor -n team-a --as jane'),
  ];

  async run(): Promise<Diagnosis> {
    const { flags } = await this.parse(Doctor);
    const { api, client, scope } = await this.connect(flags);
    const { version } = this.config;
    const diagnosis = await api.diagnose(client, { ...scope, version });
    if (!diagnosis.healthy) {
      process.exitCode =
        EXIT_CODES.doctor[diagnosis.reachable ? 'unhealthy' : 'unreachable'];
    }
    return this.print(diagnosis, flags.output ?? renderDiagnosis);
  }
}
