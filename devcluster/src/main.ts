import { runCli } from './cli/runCli';
import { shell } from './cli/shell';
import { up } from './cli/up';
import { demo } from './demo/demo';

void runCli({ up, shell, demo }, process.argv.slice(2)).then(code => {
  process.exitCode = code;
});
