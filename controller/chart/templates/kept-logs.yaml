{{- if and (or .Values.queue.enabled .Values.rollouts.enabled) (not .Values.lookOnly) }}
{{ .Files.Get "generated/kept-log-crd.yaml" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  # Lets the controller read pods' logs, and write KeptLogs.
  name: mcad-controller-logs
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
rules:
  - apiGroups: [mcad.dev]
    resources: [keptlogs]
    verbs: [list, watch, create, patch, delete]
  - apiGroups: ['']
    resources: [pods/log]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcad-controller-logs
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: mcad-controller-logs
subjects:
  {{- include "mcad.controllerSubject" . | nindent 2 }}
---
# Kept logs go with live ones. `view` has the rest of this already, and flows into `edit` and `admin`.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  # Reads pods, their logs and KeptLogs. Part of `view`, `edit` and `admin`.
  name: mcad-log-reader
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: 'true'
rules:
  - apiGroups: ['']
    resources: [pods]
    verbs: [get, list, watch]
  - apiGroups: ['']
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [mcad.dev]
    resources: [keptlogs]
    verbs: [get, list, watch]
{{- end }}
