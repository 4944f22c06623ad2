// A Yarn plugin. A program's dependencies are inside its bundle, and ours are in no registry,
// so the package.json that `yarn pack` writes must ask npm for none of them.
module.exports = {
  name: 'pack-bundled',
  factory: () => ({
    hooks: {
      beforeWorkspacePacking(_workspace, manifest) {
        if (!manifest.bin) return;
        delete manifest.dependencies;
        delete manifest.devDependencies;
        delete manifest.scripts;
      },
    },
  }),
};
