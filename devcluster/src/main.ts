import { runCli } from './cli/runCli';
import { up } from './cli/up';

void runCli({ up }, process.argv.slice(2)).then(code => {
  process.exitCode = code;
});
