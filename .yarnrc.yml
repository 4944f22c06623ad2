nodeLinker: node-modules
enableScripts: false
enableTelemetry: false
plugins:
  - scripts/yarn-pack-bundled.js
