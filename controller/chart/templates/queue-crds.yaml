{{- if and .Values.queue.enabled (not .Values.lookOnly) }}
{{- /* In templates/, not crds/, so that an upgrade upgrades them. Each says that Helm must keep it. */}}
{{ .Files.Get "generated/queue-crds.yaml" }}
{{- if .Values.queue.legacyGroup }}
---
{{ .Files.Get "generated/legacy-crds.yaml" }}
{{- end }}
{{- end }}
