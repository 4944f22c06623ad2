{{- $alerts := .Values.monitoring.alerts }}
{{- if and $alerts.enabled (not .Values.lookOnly) }}
{{- $unknown := $alerts.disabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: mcad
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
    {{- with $alerts.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    {{- range (.Files.Get "monitoring/alerts.yaml" | fromYaml).groups }}
    {{- $rules := list }}
    {{- range .rules }}
    {{- $unknown = without $unknown .alert }}
    {{- if $alerts.runbookUrl }}
    {{- $_ := set .annotations "runbook_url" (printf "%s#%s" $alerts.runbookUrl (lower .alert)) }}
    {{- end }}
    {{- if not (has .alert $alerts.disabled) }}
    {{- $rules = append $rules . }}
    {{- end }}
    {{- end }}
    {{- if or (ne .name "mcad-members") $.Values.queue.dispatcher.enabled }}
    - name: {{ .name }}
      rules:
        {{- toYaml $rules | nindent 8 }}
    {{- end }}
    {{- end }}
{{- with $unknown }}
{{- fail (printf "monitoring.alerts.disabled: there is no alert %s" (join ", " .)) }}
{{- end }}
{{- end }}
