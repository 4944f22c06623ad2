{{- if and .Values.queue.enabled .Values.queue.requirePolicy (not .Values.lookOnly) }}
{{- $kinds := list }}
{{- $resources := list }}
{{- range .Values.queue.allowedKinds }}
{{- $kinds = append $kinds (printf "%s/%s" .group .kind) }}
{{- $resources = append $resources (printf "%s/%s" .group .resource) }}
{{- end }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-appwrappers
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
  annotations:
    # At start, the controller checks that it has its own rights to these.
    mcad.dev/allowed-resources: {{ join "," $resources | quote }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: {{ include "mcad.wrapperGroups" . }}
        apiVersions: ['*']
        operations: [CREATE, UPDATE]
        resources: [appwrappers]
  matchConditions:
    - name: items-change
      expression: >-
        request.operation == 'CREATE' ||
        object.?spec.?resources.?GenericItems.orValue([]) != oldObject.?spec.?resources.?GenericItems.orValue([]) ||
        object.?spec.?components.orValue([]) != oldObject.?spec.?components.orValue([])
  variables:
    - name: manifests
      expression: >-
        object.?spec.?resources.?GenericItems.orValue([]).map(i, has(i.generictemplate), i.generictemplate) +
        object.?spec.?components.orValue([]).map(c, has(c.template), c.template)
    - name: kinds
      expression: >-
        variables.manifests.map(m, (m.apiVersion.contains('/') ? m.apiVersion.split('/')[0] : '') + '/' + m.kind)
    - name: unlisted
      expression: {{ printf "variables.kinds.filter(k, !(k in %s))" (toJson $kinds) | quote }}
  validations:
    - expression: size(variables.unlisted) == 0
      messageExpression: >-
        'a wrapper cannot hold ' + (variables.unlisted[0].startsWith('/') ? variables.unlisted[0].substring(1) : variables.unlisted[0]) +
        ': that kind is not in queue.allowedKinds of the mcad chart'
      reason: Forbidden
    # One validation for each kind: only those that the wrapper holds cost a check.
    {{- range .Values.queue.allowedKinds }}
    - expression: >-
        !('{{ .group }}/{{ .kind }}' in variables.kinds) ||
        authorizer.group('{{ .group }}').resource('{{ .resource }}').namespace(request.namespace).check('create').allowed()
      message: you may not create {{ .resource }}{{ with .group }}.{{ . }}{{ end }} in this namespace, so you may not wrap a {{ .kind }}
      reason: Forbidden
    {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-appwrappers
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
spec:
  policyName: mcad-appwrappers
  validationActions: [Deny]
{{- end }}
