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

{{/* The API groups that the queue serves, each as a YAML list on one line. */}}
{{- define "mcad.wrapperGroups" -}}
[workload.codeflare.dev{{ if .Values.queue.legacyGroup }}, mcad.ibm.com{{ end }}]
{{- end }}

{{- define "mcad.quotaGroups" -}}
[quota.codeflare.dev{{ if .Values.queue.legacyGroup }}, ibm.com{{ end }}]
{{- end }}

{{/* For what outlives an uninstall by Helm, kubectl or Argo CD. It has none of the labels that select the rest. */}}
{{- define "mcad.keptMetadata" -}}
labels:
  mcad.dev/keep: 'true'
annotations:
  helm.sh/resource-policy: keep
  argocd.argoproj.io/sync-options: Prune=false,Delete=false
{{- end }}
