{{- if and .Values.rollouts.enabled .Values.rollouts.requirePolicy (not .Values.lookOnly) }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-rollouts
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [datadoghq.com]
        apiVersions: ['*']
        operations: [CREATE, UPDATE]
        resources: [extendeddaemonsets, extendeddaemonsetreplicasets]
      # Deleting a Setting replaces the pods that it applied to.
      - apiGroups: [datadoghq.com]
        apiVersions: ['*']
        operations: [CREATE, UPDATE, DELETE]
        resources: [extendeddaemonsetsettings]
  variables:
    - name: pods
      expression: authorizer.group('').resource('pods').namespace(request.namespace)
    - name: isUpdate
      expression: request.operation == 'UPDATE'
    - name: writesSpec
      expression: >-
        request.operation == 'CREATE' || (variables.isUpdate && object.?spec != oldObject.?spec)
    # The garbage collector may not create pods, and only ever takes owners away.
    - name: gainsOwner
      expression: >-
        variables.isUpdate && object.metadata.?ownerReferences.orValue([]).exists(owner,
        !oldObject.metadata.?ownerReferences.orValue([]).exists(old,
        old.uid == owner.uid && old.?controller == owner.?controller))
    - name: relabelsReplicaSet
      expression: >-
        variables.isUpdate && request.resource.resource == 'extendeddaemonsetreplicasets' &&
        object.metadata.?labels != oldObject.metadata.?labels
    - name: replaces
      expression: >-
        request.resource.resource != 'extendeddaemonsets' ? '' :
        object.metadata.?annotations[?'extendeddaemonset.datadoghq.com/old-daemonset'].orValue('')
    - name: migrates
      expression: >-
        variables.replaces != '' && (!variables.isUpdate || variables.replaces !=
        oldObject.metadata.?annotations[?'extendeddaemonset.datadoghq.com/old-daemonset'].orValue(''))
    # It holds a template, which the controller deploys if the active replica set is lost.
    - name: writesGoodRevision
      expression: >-
        variables.isUpdate && !(object.metadata.?annotations[?'mcad.dev/good-revision'].orValue('') in
        ['', oldObject.metadata.?annotations[?'mcad.dev/good-revision'].orValue('')])
  validations:
    - expression: >-
        !variables.writesGoodRevision || variables.pods.check('create').allowed()
      message: you may not create pods in this namespace, so you may not write the annotation mcad.dev/good-revision
      reason: Forbidden
    - expression: >-
        !(variables.writesSpec || variables.migrates) || variables.pods.check('create').allowed()
      message: you may not create pods in this namespace, so you may not write this spec or start a migration
      reason: Forbidden
    - expression: >-
        !(variables.gainsOwner || variables.relabelsReplicaSet) || variables.pods.check('create').allowed()
      message: you may not create pods in this namespace, so you may not change what this object belongs to
      reason: Forbidden
    - expression: >-
        request.resource.resource != 'extendeddaemonsetsettings' ||
        (variables.isUpdate && !variables.writesSpec) || variables.pods.check('delete').allowed()
      message: you may not delete pods in this namespace, so you may not change the Settings that replace them
      reason: Forbidden
    - expression: >-
        !variables.migrates || variables.pods.check('delete').allowed()
      message: you may not delete pods in this namespace, so you may not take over those of a DaemonSet
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-rollouts
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
spec:
  policyName: mcad-rollouts
  validationActions: [Deny]
{{- end }}
