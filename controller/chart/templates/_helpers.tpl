{{/* There is one controller in a cluster, so names do not depend on the release. */}}
{{- define "mcad.labels" -}}
app.kubernetes.io/name: mcad
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{- define "mcad.selector" -}}
app.kubernetes.io/name: mcad
app.kubernetes.io/component: controller
{{- end }}

{{- define "mcad.controllerSubject" -}}
- kind: ServiceAccount
  name: mcad-controller
  namespace: {{ .Release.Namespace }}
{{- end }}
