{{- if and .Values.queue.enabled (not .Values.lookOnly) }}
{{- /* A hub follows its members' kubeconfigs. It lists Secrets nowhere else. */}}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  # Lets a hub read its members' Secrets.
  name: mcad-controller-member-secrets
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
rules:
  - apiGroups: ['']
    resources: [secrets]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mcad-controller-member-secrets
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mcad-controller-member-secrets
subjects:
  {{- include "mcad.controllerSubject" . | nindent 2 }}
{{- end }}
