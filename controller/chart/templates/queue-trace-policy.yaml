{{- if and .Values.queue.enabled .Values.queue.requirePolicy (not .Values.lookOnly) }}
{{- $marksRestored := include "mcad.marksRestored" . }}
# Nobody submits or steers a wrapper in another's name. It is a policy of its own so that its age
# tells the controller which names were checked.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-appwrapper-trace
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: {{ include "mcad.wrapperGroups" . }}
        apiVersions: ['*']
        operations: [CREATE, UPDATE]
        resources: [appwrappers]
  matchConditions:
    {{- include "mcad.traceChanges" . | nindent 4 }} ||
        {{ $marksRestored }}
  variables:
    - name: creates
      expression: request.operation == 'CREATE'
    {{- include "mcad.traceVariables" . | nindent 4 }}
    # How many lines the controller has yet to copy to the status.
    - name: awaiting
      expression: >-
        size(variables.oldLines) - 1 -
        variables.oldLines.lastIndexOf(string(oldObject.?status.?mcad.?trace.?lastLine.orValue('')))
    - name: mayBeSubmitter
      expression: >-
        oldObject.?status.?mcad.hasValue() &&
        variables.submitter in ['', string(oldObject.status.mcad.?trace.?submitter.orValue(''))]
  validations:
    {{- include "mcad.traceValidations" . | nindent 4 }}
    # With this label, a wrapper adopts or deletes the restored objects that have its name.
    - expression: >-
        !({{ $marksRestored }}) || variables.restores
      message: >-
        only a restore from a backup may set the label velero.io/restore-name: remove it, or use kubectl mcad submit
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-appwrapper-trace
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
spec:
  policyName: mcad-appwrapper-trace
  validationActions: [Deny]
{{- end }}
