{{/* What the policies on objects that are queued with no wrapper have in common. */}}

{{/* Not empty when there are such policies. A hub runs nothing, and an external queue releases by itself. */}}
{{- define "mcad.guardsQueued" -}}
{{- with .Values.queue }}
{{- if and .enabled .requirePolicy (not $.Values.lookOnly) (not .externalQueue) (not .dispatcher.enabled) }}true{{ end }}
{{- end }}
{{- end }}

{{- define "mcad.queuedResourceRules" -}}
{{- range .Files.Get "queued-kinds.yaml" | fromYamlArray }}
- apiGroups: [{{ .group | quote }}]
  apiVersions: [{{ .version }}]
  operations: [CREATE, UPDATE]
  resources: [{{ .resource }}]
{{- end }}
{{- end }}

{{/*
Two bindings, since a binding's selectors must all match. Takes the chart's scope, `Validating` or
`Mutating`, the version and the policy's name.
*/}}
{{- define "mcad.queuedBindings" -}}
{{- $type := index . 1 }}
{{- $name := index . 3 }}
{{- range $suffix := list "" "-namespaces" }}
---
apiVersion: admissionregistration.k8s.io/{{ index $ 2 }}
kind: {{ $type }}AdmissionPolicyBinding
metadata:
  name: {{ $name }}{{ $suffix }}
  labels:
    {{- include "mcad.labels" (first $) | nindent 4 }}
spec:
  policyName: {{ $name }}
  {{- if eq $type "Validating" }}
  validationActions: [Deny]
  {{- end }}
  matchResources:
    {{- if $suffix }}
    namespaceSelector:
      matchLabels:
        mcad.dev/managed: 'true'
    objectSelector:
      matchExpressions:
        - { key: mcad.dev/managed, operator: NotIn, values: ['true'] }
    {{- else }}
    objectSelector:
      matchLabels:
        mcad.dev/managed: 'true'
    {{- end }}
{{- end }}
{{- end }}

{{/*
The right alone is not enough: an admin has it, and so may a GitOps tool, and neither is to release
a job by mistake. A controller that runs under another name says what it is as its field manager.
*/}}
{{- define "mcad.notByController" -}}
- name: not-by-the-controller
  expression: >-
    request.userInfo.username != 'system:serviceaccount:{{ .Release.Namespace }}:mcad-controller' &&
    !(dyn(request.options).?fieldManager.orValue('') == 'mcad-controller' &&
    authorizer.group('mcad.dev').resource('queuestatuses').subresource('status').check('patch').allowed())
{{- end }}

{{- define "mcad.queuedConditions" -}}
{{ include "mcad.notByController" . }}
# What an uninstall has left behind holds nothing back.
- name: the-controller-has-its-role
  expression: >-
    authorizer.serviceAccount('{{ .Release.Namespace }}', 'mcad-controller')
    .group('mcad.dev').resource('queuestatuses').subresource('status').check('patch').allowed()
{{- end }}

{{/* A list of two is about the object now and before. A new object is its own past. */}}
{{- define "mcad.queuedVariables" -}}
{{- $kinds := .Files.Get "queued-kinds.yaml" | fromYamlArray }}
{{- $parents := list "workload.codeflare.dev/AppWrapper" "mcad.ibm.com/AppWrapper" }}
{{- $withRunPolicy := list }}
{{- range $kinds }}
{{- if not (has .kind (list "Job" "Pod")) }}{{ $parents = append $parents (printf "%s/%s" .group .kind) }}{{ end }}
{{- if .hasRunPolicy }}{{ $withRunPolicy = append $withRunPolicy .kind }}{{ end }}
{{- end -}}
- name: creates
  expression: request.operation == 'CREATE'
- name: kind
  expression: request.kind.kind
- name: both
  expression: '[dyn(object), variables.creates ? dyn(object) : dyn(oldObject)]'
- name: specs
  expression: variables.both.map(o, o.?spec.orValue({}))
- name: annotations
  expression: variables.both.map(o, o.metadata.?annotations.orValue({}))
- name: labelled
  expression: variables.both.map(o, o.metadata.?labels[?'mcad.dev/managed'].orValue('') == 'true')
- name: hasRunPolicy
  expression: {{ printf "variables.kind in %s" (toJson $withRunPolicy) | quote }}
- name: held
  expression: >-
    variables.specs.map(s, variables.kind == 'Pod' ?
    s.?schedulingGates.orValue([]).exists(gate, gate.name == 'mcad.dev/admission') :
    (variables.hasRunPolicy ? s.?runPolicy.orValue({}) : s).?suspend.orValue(false) == true)
# The controlling owner whose work it is part of, if it has one. What a CronJob, a Job or a Pod makes is work of its own.
- name: parents
  expression: >-
    variables.both.map(o, o.metadata.?ownerReferences.orValue([]).filter(r, r.?controller.orValue(false))
    .map(r, {'group': r.apiVersion.contains('/') ? string(r.apiVersion.split('/')[0]) : '', 'kind': string(r.kind), 'uid': string(r.uid)})
    .filter(r, variables.kind == 'Pod' || r.group + '/' + r.kind in {{ toJson $parents }}))
# Anyone can name an owner, but only its operator may write its status.
- name: byParent
  expression: >-
    variables.parents[1].exists(r, [r.kind.lowerAscii()].map(k,
    k.matches('(s|x|ch|sh)$') ? k + 'es' : k.matches('[^aeiou]y$') ? k.substring(0, size(k) - 1) + 'ies' : k + 's')
    .exists(plural, ['update', 'patch'].exists(verb,
    authorizer.group(r.group).resource(plural).subresource('status').namespace(request.namespace).check(verb).allowed())))
# Whoever may act as anyone has brought it back from a backup.
- name: restored
  expression: >-
    variables.creates && object.metadata.?labels[?'velero.io/restore-name'].hasValue() &&
    authorizer.group('').resource('users').check('impersonate').allowed()
# A job's restored pod only lets Velero fill its volumes, and then mcad deletes it.
# A RayJob that borrows a cluster cannot be suspended, and a mirror Pod only shows what a kubelet runs.
- name: exempt
  expression: >-
    variables.both.map(o, variables.kind == 'RayJob' && size(o.?spec.?clusterSelector.orValue({})) > 0 ||
    variables.kind == 'Pod' && ('system:nodes' in request.userInfo.?groups.orValue([]) ||
    variables.restored && 'mcad.dev/appwrapper-uid' in o.metadata.labels && !('mcad.dev/status' in variables.annotations[0])))
- name: record
  expression: >-
    [string(variables.annotations[1][?'mcad.dev/status'].orValue(''))].map(text,
    !variables.creates && variables.labelled[1] && text.contains(variables.both[1].metadata.uid) ? text : '')[0]
- name: admitted
  expression: variables.record.matches('"phase":"(Creating|Running)"')
# Whether it is in the queue, or is to enter it. What was running when the label came is not.
- name: queued
  expression: >-
    variables.creates ? !variables.exempt[0] && !variables.byParent :
    variables.record != '' || variables.held[1] &&
    (variables.kind == 'Pod' || !variables.exempt[1] && size(variables.parents[1]) == 0)
# These send a whole manifest again, whose `suspend` was meant for the day that it was created.
- name: reapplies
  expression: >-
    !variables.creates && dyn(request.options).?fieldManager.orValue('') in
    ['kubectl-client-side-apply', 'kubectl', 'argocd-controller', 'helm', 'helm-controller', 'kustomize-controller']
{{- end }}
