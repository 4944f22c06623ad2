# The example portal in examples/portal. Anyone who reaches it signs in as a guest who may do
# everything, so it listens on loopback only. docs/tasks/add-to-backstage.md sets up a real one.
app:
  title: mcad example portal
  baseUrl: http://localhost:${MCAD_PORTAL_PORT:-7007}
  listen:
    host: 127.0.0.1
  packageName: '@mcad/portal-app'
  packages: all
  disableStaticFallbackCache: true
  extensions:
    - app/routes:
        config:
          redirects:
            - from: /
              to: /mcad
    # The example entities have no such relations, and the empty cards would push mcad's down.
    - entity-card:catalog/depends-on-components: false
    - entity-card:catalog/depends-on-resources: false
    - entity-card:catalog/has-subcomponents: false

organization:
  name: Example

backend:
  baseUrl: http://localhost:${MCAD_PORTAL_PORT:-7007}
  listen:
    host: 127.0.0.1
    port: ${MCAD_PORTAL_PORT:-7007}
  csp:
    upgrade-insecure-requests: false
  database:
    client: better-sqlite3
    connection: ':memory:'

auth:
  providers:
    guest:
      userEntityRef: user:default/guest
      ownershipEntityRefs:
        - user:default/guest
        - group:default/research
        - group:default/platform

permission:
  enabled: true

catalog:
  rules:
    - allow: [Component, Group, User]
  locations:
    # Relative to examples/portal/backend, where the backend runs.
    - type: file
      target: ../catalog.yaml

# A cluster listed here would be open to whoever may use this plugin's proxy. The demo's
# credentials can write, so they are under mcad.clusters.
kubernetes:
  serviceLocatorMethod:
    type: multiTenant
  clusterLocatorMethods:
    - type: config
      clusters: []

mcad:
  clusters:
    - name: demo
      # Not KUBECONFIG: the guest should never get a real cluster by accident.
      kubeconfig: ${MCAD_PORTAL_KUBECONFIG}
  useKubernetesPlugin: true
  # Without a grant, nobody can take actions or read logs and item contents.
  grants:
    - users: [user:default/guest]
      namespaces: ['*']
  owners:
    - group: group:default/research
      namespaces: [default, research, research-*]
    - group: group:default/platform
      namespaces: [monitoring, kube-system]
