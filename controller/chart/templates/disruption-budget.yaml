{{- if and (gt (int .Values.replicas) 1) (not .Values.lookOnly) }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mcad-controller
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  # Replicas that cannot start must not keep a node from being drained.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "mcad.selector" . | nindent 6 }}
{{- end }}
