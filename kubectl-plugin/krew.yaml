# scripts/release adds the version, the homepage, and the archive's address and checksum.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: mcad
spec:
  shortDescription: Queue jobs and steer canaries of node agents
  description: |
    Submits and follows AppWrappers, says why one waits and what would let it
    start, and steers the roll-outs of ExtendedDaemonSets.
  caveats: |
    This plugin needs Node.js 24 or later on the PATH, and a cluster that runs mcad.
  platforms:
    - selector:
        matchExpressions:
          - { key: os, operator: In, values: [darwin, linux] }
      bin: bin/kubectl-mcad.mjs
