{{- define "mcad.readRollouts" -}}
- apiGroups: [datadoghq.com]
  resources:
    - extendeddaemonsets
    - extendeddaemonsetreplicasets
    - extendeddaemonsetsettings
  verbs: [get, list, watch]
{{- end }}
{{- if and .Values.rollouts.enabled (not .Values.lookOnly) }}
{{- /* None of these can write a status or a replica set: either would get round a canary. */}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  # Reads roll-outs. Part of `view`, unless `rollouts.aggregateToView` is false.
  name: mcad-rollout-viewer
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
    {{- if .Values.rollouts.aggregateToView }}
    rbac.authorization.k8s.io/aggregate-to-view: 'true'
    {{- end }}
rules:
  {{- include "mcad.readRollouts" . | nindent 2 }}
---
# The admission policy keeps this patch from reaching the spec.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  # Reads and steers roll-outs, but cannot change their spec. Bound to nobody.
  name: mcad-rollout-operator
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
rules:
  {{- include "mcad.readRollouts" . | nindent 2 }}
  - apiGroups: [datadoghq.com]
    resources: [extendeddaemonsets]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  # Writes roll-outs and their Settings. Part of `edit` and `admin`.
  name: mcad-rollout-editor
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: 'true'
    rbac.authorization.k8s.io/aggregate-to-admin: 'true'
rules:
  {{- include "mcad.editRollouts" . | nindent 2 }}
{{- end }}
