{{- if and .Values.rollouts.enabled (not .Values.lookOnly) }}
{{- /* Each says that Helm must keep it, also when an upgrade leaves it out. */}}
{{ .Files.Get "generated/rollout-crds.yaml" }}
{{- end }}
