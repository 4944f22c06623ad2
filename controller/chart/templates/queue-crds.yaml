{{- if .Values.queue.enabled }}
{{- /* In templates/, not crds/, so that an upgrade upgrades them. Each says that Helm must keep it. */}}
{{ .Files.Get "generated/queue-crds.yaml" }}
{{- end }}
