{{- if not .Values.lookOnly }}
{{- /* Bound to nobody. It cannot create a wrapper, write a status or read a Secret. */}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-portal
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
rules:
  - apiGroups: {{ include "mcad.wrapperGroups" . }}
    resources: [appwrappers]
    verbs: [get, list, watch, patch, delete]
  - apiGroups: {{ include "mcad.quotaGroups" . }}
    resources: [quotasubtrees]
    verbs: [list, watch]
  - apiGroups: [mcad.dev]
    resources: [queuestatuses]
    verbs: [list, watch]
  - apiGroups: [mcad.dev]
    resources: [memberclusters]
    verbs: [get, list, watch, patch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [mcad-controller]
    verbs: [list, watch]
  - apiGroups: [datadoghq.com]
    resources: [extendeddaemonsets]
    verbs: [get, list, watch, patch]
  - apiGroups: [datadoghq.com]
    resources: [extendeddaemonsetreplicasets]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [pods]
    verbs: [get, list, watch]
  - apiGroups: ['']
    resources: [pods/log]
    verbs: [get]
  - apiGroups: ['']
    resources: [nodes, events]
    verbs: [list, watch]
{{- end }}
