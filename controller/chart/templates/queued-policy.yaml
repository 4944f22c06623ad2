{{- if include "mcad.guardsQueued" . }}
{{- $frozen := dict }}
{{- $capped := dict }}
{{- range .Files.Get "queued-kinds.yaml" | fromYamlArray }}
{{- if .frozen }}{{ $_ := set $frozen .kind .frozen }}{{ end }}
{{- if .capped }}{{ $_ := set $capped .kind .capped }}{{ end }}
{{- end }}
# What is queued with no wrapper comes in held, and only the controller releases it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-queued-objects
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      {{- include "mcad.queuedResourceRules" . | trim | nindent 6 }}
      - apiGroups: ['']
        apiVersions: [v1]
        operations: [UPDATE]
        resources: [pods/resize]
  matchConditions:
    {{- include "mcad.queuedConditions" . | nindent 4 }}
  variables:
    {{- include "mcad.queuedVariables" . | nindent 4 }}
    {{- include "mcad.timeLimits" . | nindent 4 }}
    - name: joins
      expression: variables.labelled[0] && !variables.labelled[1]
    - name: statuses
      expression: variables.annotations.map(a, a[?'mcad.dev/status'].orValue(''))
    - name: suspendLine
      expression: >-
        variables.kind == 'Pod' ? '"schedulingGates: [{name: mcad.dev/admission}]" under spec' :
        variables.both[0].metadata.?ownerReferences.orValue([]).exists(r, r.kind == 'CronJob') ?
        '"suspend: true" under spec.jobTemplate.spec of its CronJob' :
        '"suspend: true" under spec' + (variables.hasRunPolicy ? '.runPolicy' : '')
    - name: onHold
      expression: >-
        'kubectl annotate -n ' + request.namespace + ' ' + variables.kind.lowerAscii() + '/' + request.name + ' mcad.dev/hold=true'
    # Only the first Pod of a group has the record.
    - name: isReleasedPod
      expression: >-
        !variables.creates && variables.kind == 'Pod' && variables.labelled[1] && !variables.held[1] &&
        oldObject.metadata.?labels[?'mcad.dev/appwrapper-uid'].hasValue()
    - name: groups
      expression: >-
        variables.both.map(o, [o.metadata.?labels[?'mcad.dev/pod-group'].orValue(''),
        o.metadata.?annotations[?'mcad.dev/pod-group-size'].orValue('')])
    - name: workers
      expression: variables.specs.map(s, s.?workerGroupSpecs.orValue([]))
    - name: byAutoscaler
      expression: >-
        variables.specs[1].?enableInTreeAutoscaling.orValue(false) == true &&
        request.userInfo.username.startsWith('system:serviceaccount:' + request.namespace + ':')
    # Each group stays as it is, or shrinks. Ray's autoscaler may also grow it, which is charged as it happens.
    - name: workersGrow
      expression: >-
        size(variables.workers[0]) != size(variables.workers[1]) ||
        !variables.workers[1].all(was, variables.workers[0].exists(now, now.groupName == was.groupName &&
        [now, was].all(group, group.all(key, key in ['replicas', 'scaleStrategy'] || now[?key] == was[?key])) &&
        (now.?replicas.orValue(0) <= was.?replicas.orValue(0) || variables.byAutoscaler)))
    - name: deadlines
      expression: >-
        variables.specs.map(s, (variables.hasRunPolicy ? s.?runPolicy.orValue({}) : s).?activeDeadlineSeconds.orValue(-1))
    # Such as a JobSet's Job, or a RayJob's cluster. A wrapper's items are their author's to change.
    - name: isPart
      expression: >-
        !variables.creates && variables.kind != 'Pod' && variables.parents[1].exists(r, r.kind != 'AppWrapper')
    - name: outgrown
      expression: >-
        {{ toJson $frozen }}[?variables.kind].orValue([])
        .filter(key, variables.specs[0][?key] != variables.specs[1][?key]) +
        {{ toJson $capped }}[?variables.kind].orValue([])
        .filter(key, variables.specs[0][?key].orValue(0) > variables.specs[1][?key].orValue(0)) +
        (variables.workersGrow ? ['workerGroupSpecs'] : [])
    # An operator that adds a finalizer sends the spec back in its own spelling, with empty fields filled in.
    - name: byOperator
      expression: >-
        variables.kind != 'Job' && !variables.reapplies && request.userInfo.username.startsWith('system:serviceaccount:') &&
        authorizer.requestResource.subresource('status').check('update').allowed()
  validations:
    - expression: >-
        !variables.creates || variables.kind == 'Pod' || size(variables.parents[0]) == 0 || variables.byParent
      messageExpression: >-
        'it names a ' + variables.parents[0][0].kind + ' as its owner, which would keep it out of the queue, and only ' +
        "that kind's operator may do so: remove metadata.ownerReferences"
      reason: Forbidden
    - expression: >-
        !variables.creates || !variables.queued || variables.kind != 'Pod' || variables.specs[0].?nodeName.orValue('') == ''
      message: >-
        this Pod has to wait in mcad's queue, and one with spec.nodeName cannot: select the node
        with "nodeSelector: {kubernetes.io/hostname: NAME}" instead
      reason: Forbidden
    - expression: >-
        !variables.creates || !variables.queued || variables.kind != 'RayJob' ||
        variables.specs[0].?shutdownAfterJobFinishes.orValue(false) == true
      messageExpression: >-
        "this RayJob has to wait in mcad's queue, and KubeRay suspends only one that frees its cluster: " +
        'add "shutdownAfterJobFinishes: true"' + (variables.held[0] ? '' : ' and "suspend: true"') + ' under spec'
      reason: Forbidden
    - expression: >-
        variables.kind != 'RayJob' || !variables.queued ||
        variables.specs[0].?shutdownAfterJobFinishes.orValue(false) == true ||
        variables.specs[1].?shutdownAfterJobFinishes.orValue(false) == false
      message: >-
        it is in mcad's queue, and KubeRay suspends only a RayJob that frees its cluster: keep "shutdownAfterJobFinishes: true" under spec
      reason: Forbidden
    # What was saved as it ran comes back released, and the controller holds it.
    - expression: >-
        !variables.creates || !variables.queued || variables.held[0] || variables.restored && variables.statuses[0] != ''
      messageExpression: >-
        'this ' + variables.kind + " has to wait in mcad's queue, which starts it when its turn comes: add " + variables.suspendLine
      reason: Forbidden
    - expression: '!variables.held[1] || variables.held[0] || !variables.queued'
      messageExpression: >-
        "it waits in mcad's queue, and only mcad releases it: keep " + variables.suspendLine + '. kubectl mcad explain says why it waits'
      reason: Forbidden
    # JobSet and others make their children at once, and suspended. A wrapper's items are their author's to suspend.
    - expression: >-
        !variables.held[1] || variables.held[0] ||
        variables.parents[1].all(r, r.kind == 'AppWrapper') || variables.byParent
      messageExpression: >-
        'it is part of a ' + variables.parents[1][0].kind + ', whose operator alone releases it'
      reason: Forbidden
    - expression: variables.labelled[0] || !variables.labelled[1]
      message: the label mcad.dev/managed keeps it in mcad's queue, and cannot be removed or changed
      reason: Forbidden
    - expression: variables.statuses[0] == variables.statuses[1] || variables.statuses[0] == '' && !variables.labelled[1]
      message: >-
        only mcad writes the annotation mcad.dev/status: leave it as it is, and use kubectl apply or edit in place of replace
      reason: Forbidden
    # No policy has seen what was written on it so far.
    - expression: >-
        !variables.joins || ['mcad.dev/status', 'mcad.dev/submitter', 'mcad.dev/trace'].all(key, !(key in variables.annotations[0]))
      message: >-
        it cannot bring the annotations mcad.dev/status, mcad.dev/submitter or mcad.dev/trace into mcad's queue: remove them first
      reason: Forbidden
    - expression: >-
        variables.kind == 'Pod' || variables.parents[0] == variables.parents[1] || size(variables.parents[0]) == 0 || !variables.queued
      messageExpression: >-
        "it is in mcad's queue by itself, and cannot become part of a " + variables.parents[0][0].kind
      reason: Forbidden
    - expression: '!variables.exempt[1] || variables.exempt[0] || variables.held[0]'
      message: without spec.clusterSelector it would start a cluster that mcad's queue has not admitted, so create a new RayJob
      reason: Forbidden
    - expression: '!variables.admitted || !variables.reapplies || variables.held[1] || !variables.held[0]'
      messageExpression: >-
        "mcad has started it, and this manifest's " + variables.suspendLine + ' would stop its pods, so nothing was changed. ' +
        'Change it with kubectl edit or patch, or stop it with: ' + variables.onHold
      reason: Forbidden
    - expression: >-
        !variables.isPart || size(variables.outgrown) == 0 && variables.parents[0] == variables.parents[1] ||
        variables.byParent || variables.byOperator
      messageExpression: >-
        'it is part of a ' + variables.parents[1][0].kind + ', whose operator alone may change ' +
        (size(variables.outgrown) == 0 ? 'metadata.ownerReferences' : 'spec.' + variables.outgrown[0]) + ' like this'
      reason: Forbidden
    - expression: '!variables.admitted || size(variables.outgrown) == 0 || variables.byOperator'
      messageExpression: >-
        'mcad has admitted it at its present size and place, so spec.' + variables.outgrown[0] +
        ' cannot change like this. Stop it first with: ' + variables.onHold
      reason: Forbidden
    - expression: >-
        !variables.admitted || (variables.limits[1] == 0.0 || variables.limits[0] > 0.0 && variables.limits[0] <= variables.limits[1]) &&
        (variables.deadlines[1] < 0 || variables.deadlines[0] >= 0 && variables.deadlines[0] <= variables.deadlines[1])
      message: >-
        mcad.dev/time-limit and activeDeadlineSeconds cannot be raised or removed after admission, since others are promised its resources by them
      reason: Forbidden
    - expression: >-
        !variables.isReleasedPod || variables.groups[0] == variables.groups[1] && request.?subResource.orValue('') != 'resize'
      message: mcad has admitted this Pod, so its size, mcad.dev/pod-group and mcad.dev/pod-group-size cannot change
      reason: Forbidden
{{- include "mcad.queuedBindings" (list . "Validating" "v1" "mcad-queued-objects") }}
{{- end }}
