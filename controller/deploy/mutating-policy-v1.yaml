# Generated from controller/chart by `yarn generate`. Do not edit.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: mcad-queued-objects
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules:
      - apiGroups:
          - batch
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - jobs
      - apiGroups:
          - jobset.x-k8s.io
        apiVersions:
          - v1alpha2
        operations:
          - CREATE
          - UPDATE
        resources:
          - jobsets
      - apiGroups:
          - ray.io
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - rayjobs
      - apiGroups:
          - ray.io
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - rayclusters
      - apiGroups:
          - kubeflow.org
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - pytorchjobs
      - apiGroups:
          - kubeflow.org
        apiVersions:
          - v2beta1
        operations:
          - CREATE
          - UPDATE
        resources:
          - mpijobs
      - apiGroups:
          - trainer.kubeflow.org
        apiVersions:
          - v1alpha1
        operations:
          - CREATE
          - UPDATE
        resources:
          - trainjobs
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - pods
  matchConditions:
    - name: not-by-the-controller
      expression: request.userInfo.username != 'system:serviceaccount:mcad-system:mcad-controller' && !(dyn(request.options).?fieldManager.orValue('') == 'mcad-controller' && authorizer.group('mcad.dev').resource('queuestatuses').subresource('status').check('patch').allowed())
    - name: the-controller-has-its-role
      expression: authorizer.serviceAccount('mcad-system', 'mcad-controller') .group('mcad.dev').resource('queuestatuses').subresource('status').check('patch').allowed()
  variables:
    - name: creates
      expression: request.operation == 'CREATE'
    - name: kind
      expression: request.kind.kind
    - name: both
      expression: "[dyn(object), variables.creates ? dyn(object) : dyn(oldObject)]"
    - name: specs
      expression: variables.both.map(o, o.?spec.orValue({}))
    - name: annotations
      expression: variables.both.map(o, o.metadata.?annotations.orValue({}))
    - name: labelled
      expression: variables.both.map(o, o.metadata.?labels[?'mcad.dev/managed'].orValue('') == 'true')
    - name: hasRunPolicy
      expression: variables.kind in ["PyTorchJob","MPIJob"]
    - name: held
      expression: "variables.specs.map(s, variables.kind == 'Pod' ? s.?schedulingGates.orValue([]).exists(gate, gate.name == 'mcad.dev/admission') : (variables.hasRunPolicy ? s.?runPolicy.orValue({}) : s).?suspend.orValue(false) == true)"
    - name: parents
      expression: "variables.both.map(o, o.metadata.?ownerReferences.orValue([]).filter(r, r.?controller.orValue(false)) .map(r, {'group': r.apiVersion.contains('/') ? string(r.apiVersion.split('/')[0]) : '', 'kind': string(r.kind), 'uid': string(r.uid)}) .filter(r, variables.kind == 'Pod' || r.group + '/' + r.kind in [\"workload.codeflare.dev/AppWrapper\",\"mcad.ibm.com/AppWrapper\",\"jobset.x-k8s.io/JobSet\",\"ray.io/RayJob\",\"ray.io/RayCluster\",\"kubeflow.org/PyTorchJob\",\"kubeflow.org/MPIJob\",\"trainer.kubeflow.org/TrainJob\"]))"
    - name: byParent
      expression: "variables.parents[1].exists(r, [r.kind.lowerAscii()].map(k, k.matches('(s|x|ch|sh)$') ? k + 'es' : k.matches('[^aeiou]y$') ? k.substring(0, size(k) - 1) + 'ies' : k + 's') .exists(plural, ['update', 'patch'].exists(verb, authorizer.group(r.group).resource(plural).subresource('status').namespace(request.namespace).check(verb).allowed())))"
    - name: restored
      expression: variables.creates && object.metadata.?labels[?'velero.io/restore-name'].hasValue() && authorizer.group('').resource('users').check('impersonate').allowed()
    - name: exempt
      expression: variables.both.map(o, variables.kind == 'RayJob' && size(o.?spec.?clusterSelector.orValue({})) > 0 || variables.kind == 'Pod' && ('system:nodes' in request.userInfo.?groups.orValue([]) || variables.restored && 'mcad.dev/appwrapper-uid' in o.metadata.labels && !('mcad.dev/status' in variables.annotations[0])))
    - name: record
      expression: "[string(variables.annotations[1][?'mcad.dev/status'].orValue(''))].map(text, !variables.creates && variables.labelled[1] && text.contains(variables.both[1].metadata.uid) ? text : '')[0]"
    - name: admitted
      expression: variables.record.matches('"phase":"(Creating|Running)"')
    - name: queued
      expression: "variables.creates ? !variables.exempt[0] && !variables.byParent : variables.record != '' || variables.held[1] && (variables.kind == 'Pod' || !variables.exempt[1] && size(variables.parents[1]) == 0)"
    - name: reapplies
      expression: "!variables.creates && dyn(request.options).?fieldManager.orValue('') in ['kubectl-client-side-apply', 'kubectl', 'argocd-controller', 'helm', 'helm-controller', 'kustomize-controller']"
    - name: enters
      expression: variables.creates && variables.queued && variables.specs[0].?nodeName.orValue('') == ''
    - name: suspendPath
      expression: "variables.hasRunPolicy ? '/spec/runPolicy/suspend' : '/spec/suspend'"
    - name: applied
      expression: variables.annotations.map(a, a[?'kubectl.kubernetes.io/last-applied-configuration'].orValue(''))
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: "!variables.enters ? [] : (has(object.metadata.labels) ? [] : [JSONPatch{op: 'add', path: '/metadata/labels', value: {}}]) + (has(object.metadata.annotations) ? [] : [JSONPatch{op: 'add', path: '/metadata/annotations', value: {}}]) + [JSONPatch{op: 'add', path: '/metadata/labels/mcad.dev~1managed', value: 'true'}] + ('mcad.dev/submitter' in variables.annotations[0] ? [] : [JSONPatch{op: 'add', path: '/metadata/annotations/mcad.dev~1submitter', value: request.userInfo.username}])"
    - patchType: JSONPatch
      jsonPatch:
        expression: "!variables.enters || variables.held[0] ? [] : variables.kind == 'Pod' ? (has(variables.specs[0].schedulingGates) ? [] : [JSONPatch{op: 'add', path: '/spec/schedulingGates', value: []}]) + [JSONPatch{op: 'add', path: '/spec/schedulingGates/-', value: {'name': 'mcad.dev/admission'}}] : (!variables.hasRunPolicy || has(variables.specs[0].runPolicy) ? [] : [JSONPatch{op: 'add', path: '/spec/runPolicy', value: {}}]) + [JSONPatch{op: 'add', path: variables.suspendPath, value: true}]"
    - patchType: JSONPatch
      jsonPatch:
        expression: "variables.enters && variables.kind == 'RayJob' && !has(variables.specs[0].shutdownAfterJobFinishes) ? [JSONPatch{op: 'add', path: '/spec/shutdownAfterJobFinishes', value: true}] : []"
    - patchType: JSONPatch
      jsonPatch:
        expression: "!variables.reapplies || !variables.queued ? [] : (variables.admitted || variables.kind == 'Pod' && !variables.held[1]) && variables.applied[0] != '' && variables.applied[0] == variables.applied[1] && dyn(request.options).fieldManager in ['kubectl-client-side-apply', 'argocd-controller'] ? [JSONPatch{op: 'replace', path: '/spec', value: variables.specs[1]}] : variables.kind == 'Pod' || variables.held[0] == variables.held[1] ? [] : [JSONPatch{op: 'add', path: variables.suspendPath, value: variables.held[1]}]"
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: mcad-queued-objects
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: mcad-queued-objects
  matchResources:
    objectSelector:
      matchLabels:
        mcad.dev/managed: "true"
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: mcad-queued-objects-namespaces
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: mcad-queued-objects
  matchResources:
    namespaceSelector:
      matchLabels:
        mcad.dev/managed: "true"
    objectSelector:
      matchExpressions:
        - key: mcad.dev/managed
          operator: NotIn
          values:
            - "true"
