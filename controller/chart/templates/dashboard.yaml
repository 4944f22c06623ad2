{{- if and .Values.monitoring.dashboard.enabled (not .Values.lookOnly) }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: mcad-dashboard
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
    {{- with .Values.monitoring.dashboard.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
data:
  mcad.json: {{ .Files.Get "monitoring/dashboard.json" | quote }}
{{- end }}
