// Writes each published library's report.api.md from the declarations that `yarn tsc` left.
// With --check it changes nothing, and fails if a report no longer tells the truth.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  CompilerState,
  Extractor,
  ExtractorConfig,
} from '@microsoft/api-extractor';
import { inRepository } from './repository.mjs';

const LIBRARIES = [
  'plugins/mcad-core',
  'plugins/mcad-client',
  'plugins/mcad-common',
  'plugins/mcad-backend',
  'plugins/mcad',
];
const REPORT = 'report.api.md';
const checkOnly = process.argv.includes('--check');
const scratch = mkdtempSync(join(tmpdir(), 'mcad-api-reports-'));
const entryOf = library => inRepository(`dist-types/${library}/src/index.d.ts`);

function configOf(library) {
  const silent = { default: { logLevel: 'none', addToApiReportFile: false } };
  return ExtractorConfig.prepare({
    packageJsonFullPath: inRepository(`${library}/package.json`),
    configObject: {
      projectFolder: inRepository(library),
      mainEntryPointFilePath: entryOf(library),
      compiler: { tsconfigFilePath: inRepository('tsconfig.json') },
      newlineKind: 'lf',
      apiReport: {
        enabled: true,
        reportFileName: REPORT,
        reportFolder: inRepository(library),
        reportTempFolder: scratch,
        // A type that an export only refers to can break its users too.
        includeForgottenExports: true,
      },
      tsdocMetadata: { enabled: false },
      messages: {
        extractorMessageReporting: silent,
        tsdocMessageReporting: silent,
        compilerMessageReporting: silent,
      },
    },
  });
}

function reportDifference(library) {
  const report = `${library}/${REPORT}`;
  spawnSync(
    'git',
    ['--no-pager', 'diff', '--no-index', report, join(scratch, REPORT)],
    { cwd: inRepository('.'), stdio: 'inherit' },
  );
  console.error(
    `${report} is stale. If this change is meant, run scripts/env yarn api-reports`,
  );
  process.exitCode = 1;
}

try {
  const compilerState = CompilerState.create(configOf(LIBRARIES[0]), {
    additionalEntryPoints: LIBRARIES.map(entryOf),
  });
  for (const library of LIBRARIES) {
    const { apiReportChanged } = Extractor.invoke(configOf(library), {
      compilerState,
      localBuild: !checkOnly,
      messageCallback(message) {
        message.handled = message.logLevel !== 'error';
      },
    });
    if (checkOnly && apiReportChanged) reportDifference(library);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
