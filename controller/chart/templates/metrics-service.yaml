{{- if not .Values.lookOnly }}
apiVersion: v1
kind: Service
metadata:
  name: mcad-controller-metrics
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
    app.kubernetes.io/component: controller
spec:
  # Each replica is scraped by itself, also while it waits for the API server.
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "mcad.selector" . | nindent 4 }}
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
{{- if .Values.monitoring.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: mcad-controller
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
    {{- with .Values.monitoring.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "mcad.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .Values.monitoring.serviceMonitor.interval }}
      # Keeps `namespace` a roll-out's own, and not the controller's.
      honorLabels: true
{{- end }}
{{- end }}
