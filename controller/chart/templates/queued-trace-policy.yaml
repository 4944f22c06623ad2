{{- if include "mcad.guardsQueued" . }}
{{- $marksRestored := printf "%s && object.metadata.?annotations[?'mcad.dev/status'].hasValue()" (include "mcad.marksRestored" .) }}
# As mcad-appwrapper-trace, for what is queued with no wrapper.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-queued-trace
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      {{- include "mcad.queuedResourceRules" . | trim | nindent 6 }}
  matchConditions:
    {{- include "mcad.traceChanges" . | nindent 4 }} ||
        {{ $marksRestored }}
    {{- include "mcad.queuedConditions" . | nindent 4 }}
    # KubeRay copies a RayJob's annotations to its RayCluster.
    - name: not-a-ray-jobs-cluster
      expression: >-
        request.operation != 'CREATE' || request.kind.kind != 'RayCluster' ||
        !object.metadata.?ownerReferences.orValue([]).exists(r,
        r.?controller.orValue(false) && r.kind == 'RayJob' && r.apiVersion.startsWith('ray.io/'))
  variables:
    - name: creates
      expression: request.operation == 'CREATE'
    {{- include "mcad.traceVariables" . | nindent 4 }}
    # It is JSON, which a policy can only search.
    - name: record
      expression: string(oldObject.metadata.?annotations[?'mcad.dev/status'].orValue(''))
    - name: awaiting
      expression: >-
        size(variables.oldLines) - 1 - variables.oldLines.map(line, '"lastLine":' + strings.quote(line))
        .lastIndexOf(variables.record.find(r'"lastLine":"([^"\\]|\\.)*"'))
    - name: mayBeSubmitter
      expression: >-
        variables.submitter == '' ? variables.record != '' :
        variables.record.contains('"submitter":' + strings.quote(variables.submitter))
  validations:
    {{- include "mcad.traceValidations" . | nindent 4 }}
    # With both, it has the restored pods of the UID in that annotation deleted.
    - expression: >-
        !({{ $marksRestored }}) || variables.restores
      message: >-
        only a restore from a backup may set the label velero.io/restore-name on what has the annotation mcad.dev/status:
        remove the label, or use kubectl mcad submit
      reason: Forbidden
{{- include "mcad.queuedBindings" (list . "Validating" "v1" "mcad-queued-trace") }}
{{- end }}
