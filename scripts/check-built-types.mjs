// Compiles the libraries' published types against each other, as a user's project does.
import ts from 'typescript';
import { inRepository, LIBRARIES, manifestOf } from './repository.mjs';

const paths = Object.fromEntries(
  LIBRARIES.map(library => [
    manifestOf(library).name,
    [inRepository(`${library}/dist/index.d.ts`)],
  ]),
);
const files = Object.values(paths).flat();
const options = {
  strict: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  types: ['node'],
  paths,
};
const host = ts.createCompilerHost(options);
const program = ts.createProgram(files, options, host);
const errors = files.flatMap(file =>
  ts.getPreEmitDiagnostics(program, program.getSourceFile(file)),
);
if (errors.length > 0) {
  console.error(ts.formatDiagnostics(errors, host));
  process.exit(1);
}
