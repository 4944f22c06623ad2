image:
  repository: mcad-controller
  # The chart's appVersion when empty.
  tag: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Try the queue beside another controller: it logs what it would admit and evict, and writes
# nothing. Only one replica and a role that reads are installed, so the CRDs must be there.
lookOnly: false

# One leads and the others stand by. More than one get a disruption budget.
replicas: 2
logLevel: info
# More flags for the controller. `mcad-controller --help` lists them.
extraArgs: []

resources:
  requests:
    cpu: 100m
    memory: 256Mi
nodeSelector: {}
tolerations: []
affinity: {}
# When empty, the replicas prefer different nodes and zones.
topologySpreadConstraints: []
priorityClassName: ''
podAnnotations: {}

monitoring:
  # The first two need the CRDs of the Prometheus Operator. Give them the labels that your
  # Prometheus selects by.
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  alerts:
    enabled: false
    labels: {}
    # The names of alerts to leave out.
    disabled: []
    # Where you keep docs/alerts.md. Each alert then links to its own section.
    runbookUrl: ''
  # A ConfigMap, labelled for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: '1'

queue:
  # With false, the queue's loops, rights, policy and roles are left out. Its CRDs stay if they
  # were installed.
  enabled: true

  # Also queue the wrappers of mcad.ibm.com, and read the quotas of ibm.com. With their CRDs
  # installed, `kubectl get appwrapper` means the old group; `kubectl get aw` does not.
  legacyGroup: false

  # Where a QuotaSubtree counts; with none, quota is off. List only namespaces that exist, since
  # whoever creates a missing one could set everyone's quota. Each entry is a template.
  quotaNamespaces: [kube-system, '{{ .Release.Namespace }}']
  # Evict work of lower priority, or that borrows, to make room.
  preemption: false
  # Raise the priority of waiting work by its priorityslope.
  dynamicPriority: false
  # Hold room for the first wrapper that has waited this long; `never` for no reservations.
  reserveAfter: 10m
  # Caps priority in namespaces without the annotation mcad.dev/max-priority.
  maxPriority: null
  # `capacity`, or with an autoscaler `quota`: wrappers then start before their nodes exist.
  admitBy: capacity
  # With `admitBy: quota`, how long new pods get to find their nodes.
  nodeWait: 15m
  # The label by which nodes report unhealthy GPUs; empty for none.
  nodeHealthLabel: autopilot.ibm.com/gpuhealth

  # Admit nothing, and follow spec.suspend, so that Kueue can decide.
  externalQueue: false
  # The RBAC subjects that may write podSetInfos, such as
  # { kind: ServiceAccount, name: kueue-controller-manager, namespace: kueue-system }
  podSetInfosWriters: []

  # Makes this controller a hub: each wrapper runs on a MemberCluster, and none runs here.
  dispatcher:
    enabled: false
    # Among the members with room: `spread` takes the emptiest, `pack` the fullest, and `ordered`
    # the one with the lowest spec.order.
    placement: spread
    # How long a member gets to answer, and to start a copy.
    memberTimeout: 10s
    # After how long work leaves a member that cannot be reached, though it may still run there.
    moveAfter: never
    # Accept a member's kubeconfig that runs a program or reads a file in the controller's pod.
    allowLocalCredentials: false

  # What a wrapper may hold, in any version of the group. This one list gives the controller
  # its rights and makes the admission policy demand the same right of each submitter.
  # List only kinds that live in a namespace.
  allowedKinds:
    - { group: '', kind: Pod, resource: pods }
    - { group: '', kind: PodTemplate, resource: podtemplates }
    - { group: '', kind: Service, resource: services }
    - { group: '', kind: ConfigMap, resource: configmaps }
    - { group: '', kind: Secret, resource: secrets }
    - group: ''
      kind: PersistentVolumeClaim
      resource: persistentvolumeclaims
    - { group: apps, kind: Deployment, resource: deployments }
    - { group: apps, kind: StatefulSet, resource: statefulsets }
    - { group: batch, kind: Job, resource: jobs }
    - { group: networking.k8s.io, kind: Ingress, resource: ingresses }
    - { group: route.openshift.io, kind: Route, resource: routes }
    - { group: scheduling.x-k8s.io, kind: PodGroup, resource: podgroups }
    - { group: scheduling.sigs.k8s.io, kind: PodGroup, resource: podgroups }
    - { group: jobset.x-k8s.io, kind: JobSet, resource: jobsets }
    - group: leaderworkerset.x-k8s.io
      kind: LeaderWorkerSet
      resource: leaderworkersets
    - { group: kubeflow.org, kind: PyTorchJob, resource: pytorchjobs }
    - { group: ray.io, kind: RayCluster, resource: rayclusters }
    - { group: ray.io, kind: RayJob, resource: rayjobs }

  # With false there is no admission policy, and whoever may create a wrapper can have the
  # controller create every allowed kind in that namespace.
  requirePolicy: true
  # Also dispatch wrappers that were stored before the policy was, and so were never checked.
  trustExistingWrappers: false

  # Lets holders of the built-in `view` role read wrappers. A wrapper may hold a Secret.
  aggregateToView: false

rollouts:
  # With false, the same goes for ExtendedDaemonSets. Their pods run on.
  enabled: true

  # With false there is no admission policy, and whoever may write an ExtendedDaemonSet can have
  # the controller run any pod on every node. If either half does without its policy, the
  # controller no longer stops when the other's goes missing.
  requirePolicy: true
  # Also roll out templates that were stored before the policy was, and are not yet deployed.
  trustExistingRollouts: false

  # The namespaces whose roll-outs may taint nodes, requeue jobs and query Prometheus.
  # The controller may change nodes only if there is one.
  privilegedNamespaces: []

  # The Prometheus that answers canaries' queries, such as http://prometheus.monitoring:9090.
  prometheusUrl: ''

  # A Secret in the controller's namespace whose key `token` is a bearer token for that Prometheus.
  prometheusTokenSecret: ''

  # A ConfigMap there whose key `ca.crt` is the CA of its certificate.
  prometheusCaConfigMap: ''

  # Lets holders of the built-in `view` role read roll-outs, as they can DaemonSets.
  aggregateToView: true
