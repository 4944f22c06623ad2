import { example } from '../cli/example';
import { SteeringCommand } from '../steering/SteeringCommand';

export class Hold extends SteeringCommand {
  static action = 'hold' as const;

  static summary = 'Keep wrappers out of the queue until they are released.';

  static description =
    'One that is running is stopped, and starts afresh after its release.';

  static examples = [
    example('Let others go first:', 'hold train'),
    example(
      'See what holding a sweep would stop:',
      'hold -l sweep=lr --dry-run',
    ),
  ];
}
