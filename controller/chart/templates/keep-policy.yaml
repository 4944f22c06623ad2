{{- if not .Values.lookOnly }}
{{- /*
`kubectl delete -f` deletes all that `kubectl apply -f` creates, and deleting a CRD deletes all
that its objects run. So this policy refuses. No policy can protect a policy, but one that a
finalizer holds stays in force, and so refuses a second try as well.
*/}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-keep
  finalizers: [mcad.dev/keep]
  {{- include "mcad.keptMetadata" . | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchLabels:
        mcad.dev/keep: 'true'
    resourceRules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: ['*']
        operations: [DELETE]
        resources: [customresourcedefinitions]
      - apiGroups: ['']
        apiVersions: ['*']
        operations: [DELETE]
        resources: [namespaces]
        resourceNames: [{{ .Release.Namespace | quote }}]
      - apiGroups: ['']
        apiVersions: ['*']
        operations: [DELETE]
        resources: [serviceaccounts]
        resourceNames: [mcad-controller]
      - apiGroups: [rbac.authorization.k8s.io]
        apiVersions: ['*']
        operations: [DELETE]
        resources: [clusterroles, clusterrolebindings]
        resourceNames: [mcad-controller-nodes]
  matchConditions:
    # Helm keeps these roles by itself, and removes them in an upgrade that has no use for them.
    - name: not-a-role-of-helms
      expression: >-
        request.resource.group != 'rbac.authorization.k8s.io' ||
        !oldObject.metadata.?annotations[?'meta.helm.sh/release-name'].hasValue()
  variables:
    - name: reasons
      expression: >-
        {'customresourcedefinitions': 'its objects and all that they run would go with it',
        'namespaces': 'the quotas, Secrets and work in it would go with it'}
  validations:
    # A namespace that is on its way out must be able to go.
    - expression: >-
        request.resource.resource == 'serviceaccounts' &&
        (request.namespace != {{ .Release.Namespace | quote }} || has(namespaceObject.metadata.deletionTimestamp))
      messageExpression: >-
        'kept on purpose, since ' +
        variables.reasons[?request.resource.resource].orValue('a controller that is being uninstalled needs it to untaint nodes') +
        '. To delete it anyway, first run: kubectl label ' + request.resource.resource + '/' + oldObject.metadata.name +
        (request.resource.resource == 'serviceaccounts' ? ' -n ' + request.namespace : '') + ' mcad.dev/keep-'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-keep
  finalizers: [mcad.dev/keep]
  {{- include "mcad.keptMetadata" . | nindent 2 }}
spec:
  policyName: mcad-keep
  validationActions: [Deny]
{{- end }}
