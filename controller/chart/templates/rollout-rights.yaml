{{- if and .Values.rollouts.enabled (not .Values.lookOnly) }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  # Lets the controller run roll-outs and their pods.
  name: mcad-controller-rollouts
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
rules:
  - apiGroups: [datadoghq.com]
    resources: [extendeddaemonsets, extendeddaemonsetsettings]
    verbs: [get, list, watch]
  # For the annotation that keeps the good revision.
  - apiGroups: [datadoghq.com]
    resources: [extendeddaemonsets]
    verbs: [patch]
  - apiGroups: [datadoghq.com]
    resources: [extendeddaemonsetreplicasets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [datadoghq.com]
    resources:
      - extendeddaemonsets/status
      - extendeddaemonsetreplicasets/status
      - extendeddaemonsetsettings/status
    verbs: [patch]
  # Some clusters, OpenShift among them, ask for this before they allow blockOwnerDeletion.
  - apiGroups: [datadoghq.com]
    resources:
      - extendeddaemonsets/finalizers
      - extendeddaemonsetreplicasets/finalizers
    verbs: [update]
  - apiGroups: ['']
    resources: [pods]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: ['']
    resources: [podtemplates]
    verbs: [get, list, watch, create, update]
  - apiGroups: ['']
    resources: [nodes]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [events]
    verbs: [create]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    resourceNames: [mcad-rollouts]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcad-controller-rollouts
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: mcad-controller-rollouts
subjects:
  {{- include "mcad.controllerSubject" . | nindent 2 }}
{{- end }}
