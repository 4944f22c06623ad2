import { runCli } from './cli/runCli';
import { up } from './cli/up';
import { demo } from './demo/demo';

void runCli({ up, demo }, process.argv.slice(2)).then(code => {
  process.exitCode = code;
});
