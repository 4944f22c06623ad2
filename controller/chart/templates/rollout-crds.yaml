{{- if .Values.rollouts.enabled }}
{{- /* Each says that Helm must keep it, also when an upgrade leaves it out. */}}
{{ .Files.Get "generated/rollout-crds.yaml" }}
{{- end }}
