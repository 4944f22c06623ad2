import type { FitReport } from '@mcad/client';
import { ClusterCommand } from '../cli/ClusterCommand';
import { example } from '../cli/example';
import { EXIT_CODES } from '../cli/exitCodes';
import { renderFit } from '../queue/renderAdvice';
import { submissionOptions, WRAP_FLAGS } from '../submit/flags';

function exitCodeOf({ items }: FitReport): number {
  const verdicts = new Set(items.map(({ verdict }) => verdict));
  if (verdicts.has('never') || verdicts.has('invalid'))
    return EXIT_CODES.failed;
  return verdicts.has('wait') ? EXIT_CODES.timedOut : 0;
}

export class Fit extends ClusterCommand {
  static summary = 'Say whether manifests would start now, wait, or never fit.';

  static description =
    'It wraps them as submit does, and stores nothing. It exits with 0 if they would start now, also by preempting, with 4 if they would wait, and with 3 if they can never fit or are invalid. Without the right to list nodes, pods and wrappers everywhere, it estimates, and says what it could not check.';

  static examples = [
    example('Would this Job start now?', 'fit -f job.yaml'),
    example('And with a higher priority?', 'fit -f job.yaml --priority 10'),
  ];

  static flags = WRAP_FLAGS;

  async run(): Promise<FitReport> {
    const { flags } = await this.parse(Fit);
    const options = submissionOptions(flags);
    const { api, client, scope } = await this.connect(flags);
    const sources = await api.readManifests(flags.filename, {
      stdin: process.stdin,
      recursive: flags.recursive,
    });
    const submission = await api.prepareSubmission(client, sources, {
      ...options,
      defaultNamespace: scope.namespace,
    });
    for (const warning of submission.warnings) this.note(`warning: ${warning}`);
    const report = await api.judgeFit(client, submission);
    process.exitCode = exitCodeOf(report);
    return this.print(report, flags.output ?? renderFit);
  }
}
