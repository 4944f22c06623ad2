# Generated from controller/chart by `yarn generate`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: mcad-system
  labels:
    mcad.dev/keep: "true"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-keep
  finalizers:
    - mcad.dev/keep
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchLabels:
        mcad.dev/keep: "true"
    resourceRules:
      - apiGroups:
          - apiextensions.k8s.io
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - customresourcedefinitions
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - namespaces
        resourceNames:
          - mcad-system
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - serviceaccounts
        resourceNames:
          - mcad-controller
      - apiGroups:
          - rbac.authorization.k8s.io
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - clusterroles
          - clusterrolebindings
        resourceNames:
          - mcad-controller-nodes
  matchConditions:
    - name: not-a-role-of-helms
      expression: request.resource.group != 'rbac.authorization.k8s.io' || !oldObject.metadata.?annotations[?'meta.helm.sh/release-name'].hasValue()
  variables:
    - name: reasons
      expression: "{'customresourcedefinitions': 'its objects and all that they run would go with it', 'namespaces': 'the quotas, Secrets and work in it would go with it'}"
  validations:
    - expression: request.resource.resource == 'serviceaccounts' && (request.namespace != "mcad-system" || has(namespaceObject.metadata.deletionTimestamp))
      messageExpression: "'kept on purpose, since ' + variables.reasons[?request.resource.resource].orValue('a controller that is being uninstalled needs it to untaint nodes') + '. To delete it anyway, first run: kubectl label ' + request.resource.resource + '/' + oldObject.metadata.name + (request.resource.resource == 'serviceaccounts' ? ' -n ' + request.namespace : '') + ' mcad.dev/keep-'"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-appwrapper-labels
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions:
        - key: mcad.dev/appwrapper-uid
          operator: Exists
    resourceRules:
      - apiGroups:
          - ""
          - apps
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - pods
          - replicasets
      - apiGroups:
          - resource.k8s.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - resourceclaims
      - apiGroups:
          - resource.k8s.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - resourceclaimtemplates
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - deployments
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - statefulsets
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - jobs
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - ingresses
      - apiGroups:
          - route.openshift.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - routes
      - apiGroups:
          - scheduling.x-k8s.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - podgroups
      - apiGroups:
          - scheduling.sigs.k8s.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - podgroups
      - apiGroups:
          - jobset.x-k8s.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - jobsets
      - apiGroups:
          - leaderworkerset.x-k8s.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - leaderworkersets
      - apiGroups:
          - kubeflow.org
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - pytorchjobs
      - apiGroups:
          - kubeflow.org
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - mpijobs
      - apiGroups:
          - trainer.kubeflow.org
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - trainjobs
      - apiGroups:
          - ray.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - rayclusters
      - apiGroups:
          - ray.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - rayjobs
  matchConditions:
    - name: belongs-to-a-wrapper
      expression: oldObject.metadata.?labels[?'mcad.dev/appwrapper-uid'].hasValue()
    - name: not-by-the-controller
      expression: request.userInfo.username != 'system:serviceaccount:mcad-system:mcad-controller' && !(dyn(request.options).?fieldManager.orValue('') == 'mcad-controller' && authorizer.group('mcad.dev').resource('queuestatuses').subresource('status').check('patch').allowed())
  variables:
    - name: uid
      expression: oldObject.metadata.labels['mcad.dev/appwrapper-uid']
    - name: charges
      expression: |-
        [dyn(object), dyn(oldObject)].map(o, [
          o.metadata.?labels[?'mcad.dev/appwrapper-uid'].orValue(''),
          o.metadata.?labels[?'mcad.dev/pod-set'].orValue(''),
          request.resource.resource == 'pods' ? o.metadata.?annotations[?'mcad.dev/quota'].orValue('') : ''
        ])
    - name: templates
      expression: |-
        [dyn(object), dyn(oldObject)].map(o, o.?spec.orValue({})).map(s,
          [?s.?template, ?s.?submitterPodTemplate, ?s.?jobTemplate.?spec.?template] +
          [?s.?leaderWorkerTemplate.?leaderTemplate, ?s.?leaderWorkerTemplate.?workerTemplate] +
          [?s.?rayClusterSpec.orValue(s).?headGroupSpec.?template] +
          s.?rayClusterSpec.orValue(s).?workerGroupSpecs.orValue([]).map(g, g.?template.orValue({})) +
          s.?replicatedJobs.orValue([]).map(j, j.?template.?spec.?template.orValue({})) +
          s.?pytorchReplicaSpecs.orValue({}).map(role, s.pytorchReplicaSpecs[role].?template.orValue({})) +
          s.?mpiReplicaSpecs.orValue({}).map(role, s.mpiReplicaSpecs[role].?template.orValue({})))
    - name: unlabelled
      expression: |-
        variables.templates.map(list, size(list.filter(t,
          t.?spec.?containers.hasValue() &&
          t.?metadata.?labels[?'mcad.dev/appwrapper-uid'].orValue('') != variables.uid)))
  validations:
    - expression: variables.charges[0] == variables.charges[1]
      message: it belongs to an AppWrapper or a queued job, which is charged for it by the labels mcad.dev/appwrapper-uid and mcad.dev/pod-set and the annotation mcad.dev/quota, so those cannot change
      reason: Forbidden
    - expression: variables.unlabelled[0] <= variables.unlabelled[1]
      messageExpression: "'it belongs to an AppWrapper or a queued job, which is charged for its pods, so each pod template needs the label mcad.dev/appwrapper-uid=' + variables.uid"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-appwrapper-trace
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - workload.codeflare.dev
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - appwrappers
  matchConditions:
    - name: submitter-or-trace-changes
      expression: "['mcad.dev/submitter', 'mcad.dev/trace'].exists(key, object.metadata.?annotations[?key].orValue('') != (request.operation == 'CREATE' ? '' : oldObject.metadata.?annotations[?key].orValue(''))) || object.metadata.?labels[?'velero.io/restore-name'].hasValue() && (request.operation == 'CREATE' || !oldObject.metadata.?labels[?'velero.io/restore-name'].hasValue())"
  variables:
    - name: creates
      expression: request.operation == 'CREATE'
    - name: restores
      expression: authorizer.group('').resource('users').check('impersonate').allowed()
    - name: submitter
      expression: string(object.metadata.?annotations[?'mcad.dev/submitter'].orValue(''))
    - name: trace
      expression: string(object.metadata.?annotations[?'mcad.dev/trace'].orValue(''))
    - name: oldTrace
      expression: string(oldObject.metadata.?annotations[?'mcad.dev/trace'].orValue(''))
    - name: lines
      expression: "variables.trace == '' ? [] : variables.trace.split('\\n')"
    - name: oldLines
      expression: variables.oldTrace.split('\n').filter(line, line != '')
    - name: added
      expression: "variables.creates ? variables.lines : [variables.lines[size(variables.lines) - 1]]"
    - name: addsOwn
      expression: size(variables.lines) <= 51 && variables.added.all(line, line.matches('^[^ ]{1,40} [0-9T:-]{19}Z (hold|release|requeue|priority=-?[0-9]{1,10}) [^ ]{1,300} .+$') && line.split(' ', 5)[4] == request.userInfo.username)
    - name: awaiting
      expression: size(variables.oldLines) - 1 - variables.oldLines.lastIndexOf(string(oldObject.?status.?mcad.?trace.?lastLine.orValue('')))
    - name: mayBeSubmitter
      expression: oldObject.?status.?mcad.hasValue() && variables.submitter in ['', string(oldObject.status.mcad.?trace.?submitter.orValue(''))]
  validations:
    - expression: "!variables.creates || variables.submitter in ['', request.userInfo.username] || variables.restores || (request.resource.resource == 'appwrappers' && authorizer.group(request.resource.group).resource('appwrappers').subresource('status').namespace(request.namespace).check('patch').allowed())"
      messageExpression: "'you are ' + request.userInfo.username + ', and cannot submit in the name of another: ' + 'remove the annotation mcad.dev/submitter, or use kubectl mcad submit'"
      reason: Forbidden
    - expression: "!variables.creates || variables.addsOwn || variables.restores"
      message: "a new job cannot tell what others have done: remove the annotation mcad.dev/trace, or use kubectl mcad submit"
      reason: Forbidden
    - expression: variables.creates || variables.submitter == oldObject.metadata.?annotations[?'mcad.dev/submitter'].orValue('') || variables.mayBeSubmitter
      message: the annotation mcad.dev/submitter cannot be added or changed, nor removed before the controller has recorded it
      reason: Forbidden
    - expression: "variables.creates || variables.trace == variables.oldTrace || (variables.trace == '' ? variables.awaiting == 0 : variables.addsOwn && size(variables.lines) > variables.awaiting && variables.added[0].startsWith(oldObject.metadata.resourceVersion + ' ') && ([''] + variables.oldLines + variables.added).join('\\n').endsWith('\\n' + variables.trace))"
      message: "the annotation mcad.dev/trace can only gain a line in your own name, and lose those that the controller has recorded: leave it as it is"
      reason: Forbidden
    - expression: "!(object.metadata.?labels[?'velero.io/restore-name'].hasValue() && (request.operation == 'CREATE' || !oldObject.metadata.?labels[?'velero.io/restore-name'].hasValue())) || variables.restores"
      message: "only a restore from a backup may set the label velero.io/restore-name: remove it, or use kubectl mcad submit"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-queued-objects
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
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
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - UPDATE
        resources:
          - pods/resize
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
    - name: limits
      expression: "[object, oldObject].map(o, o.metadata.?annotations[?'mcad.dev/time-limit'].orValue('').trim()) .map(text, text.matches('^[0-9]+:[0-9]+:[0-9]+$') ? '0-' + text : text) .map(text, !text.matches('^[0-9]{1,5}-[0-9]{1,6}(:[0-5]?[0-9]){0,2}$') ? text : (text + ':0:0:').replace('-', 'd').replace(':', 'h', 1).replace(':', 'm', 1).split(':')[0] + 's') .map(text, text.matches('^([0-9]{1,5}([.][0-9]+)?d)?([0-9]{1,6}([.][0-9]+)?(ms|s|m|h)){0,4}$') ? text : '') .map(text, (text.contains('d') ? text : '0d' + text).split('d')) .map(parts, double(parts[0]) * 86400.0 + double(duration(parts[1] + '0s').getSeconds()))"
    - name: joins
      expression: variables.labelled[0] && !variables.labelled[1]
    - name: statuses
      expression: variables.annotations.map(a, a[?'mcad.dev/status'].orValue(''))
    - name: suspendLine
      expression: "variables.kind == 'Pod' ? '\"schedulingGates: [{name: mcad.dev/admission}]\" under spec' : variables.both[0].metadata.?ownerReferences.orValue([]).exists(r, r.kind == 'CronJob') ? '\"suspend: true\" under spec.jobTemplate.spec of its CronJob' : '\"suspend: true\" under spec' + (variables.hasRunPolicy ? '.runPolicy' : '')"
    - name: onHold
      expression: "'kubectl annotate -n ' + request.namespace + ' ' + variables.kind.lowerAscii() + '/' + request.name + ' mcad.dev/hold=true'"
    - name: isReleasedPod
      expression: "!variables.creates && variables.kind == 'Pod' && variables.labelled[1] && !variables.held[1] && oldObject.metadata.?labels[?'mcad.dev/appwrapper-uid'].hasValue()"
    - name: groups
      expression: variables.both.map(o, [o.metadata.?labels[?'mcad.dev/pod-group'].orValue(''), o.metadata.?annotations[?'mcad.dev/pod-group-size'].orValue('')])
    - name: workers
      expression: variables.specs.map(s, s.?workerGroupSpecs.orValue([]))
    - name: byAutoscaler
      expression: variables.specs[1].?enableInTreeAutoscaling.orValue(false) == true && request.userInfo.username.startsWith('system:serviceaccount:' + request.namespace + ':')
    - name: workersGrow
      expression: size(variables.workers[0]) != size(variables.workers[1]) || !variables.workers[1].all(was, variables.workers[0].exists(now, now.groupName == was.groupName && [now, was].all(group, group.all(key, key in ['replicas', 'scaleStrategy'] || now[?key] == was[?key])) && (now.?replicas.orValue(0) <= was.?replicas.orValue(0) || variables.byAutoscaler)))
    - name: deadlines
      expression: "variables.specs.map(s, (variables.hasRunPolicy ? s.?runPolicy.orValue({}) : s).?activeDeadlineSeconds.orValue(-1))"
    - name: isPart
      expression: "!variables.creates && variables.kind != 'Pod' && variables.parents[1].exists(r, r.kind != 'AppWrapper')"
    - name: outgrown
      expression: "{\"Job\":[\"template\"],\"JobSet\":[\"replicatedJobs\"],\"MPIJob\":[\"mpiReplicaSpecs\"],\"PyTorchJob\":[\"pytorchReplicaSpecs\",\"elasticPolicy\"],\"RayCluster\":[\"headGroupSpec\",\"enableInTreeAutoscaling\",\"autoscalerOptions\"],\"RayJob\":[\"rayClusterSpec\",\"submissionMode\",\"submitterPodTemplate\",\"clusterSelector\"],\"TrainJob\":[\"runtimeRef\",\"trainer\",\"initializer\",\"runtimePatches\",\"podTemplateOverrides\"]}[?variables.kind].orValue([]) .filter(key, variables.specs[0][?key] != variables.specs[1][?key]) + {\"Job\":[\"parallelism\",\"completions\"]}[?variables.kind].orValue([]) .filter(key, variables.specs[0][?key].orValue(0) > variables.specs[1][?key].orValue(0)) + (variables.workersGrow ? ['workerGroupSpecs'] : [])"
    - name: byOperator
      expression: variables.kind != 'Job' && !variables.reapplies && request.userInfo.username.startsWith('system:serviceaccount:') && authorizer.requestResource.subresource('status').check('update').allowed()
  validations:
    - expression: "!variables.creates || variables.kind == 'Pod' || size(variables.parents[0]) == 0 || variables.byParent"
      messageExpression: "'it names a ' + variables.parents[0][0].kind + ' as its owner, which would keep it out of the queue, and only ' + \"that kind's operator may do so: remove metadata.ownerReferences\""
      reason: Forbidden
    - expression: "!variables.creates || !variables.queued || variables.kind != 'Pod' || variables.specs[0].?nodeName.orValue('') == ''"
      message: "this Pod has to wait in mcad's queue, and one with spec.nodeName cannot: select the node with \"nodeSelector: {kubernetes.io/hostname: NAME}\" instead"
      reason: Forbidden
    - expression: "!variables.creates || !variables.queued || variables.kind != 'RayJob' || variables.specs[0].?shutdownAfterJobFinishes.orValue(false) == true"
      messageExpression: "\"this RayJob has to wait in mcad's queue, and KubeRay suspends only one that frees its cluster: \" + 'add \"shutdownAfterJobFinishes: true\"' + (variables.held[0] ? '' : ' and \"suspend: true\"') + ' under spec'"
      reason: Forbidden
    - expression: variables.kind != 'RayJob' || !variables.queued || variables.specs[0].?shutdownAfterJobFinishes.orValue(false) == true || variables.specs[1].?shutdownAfterJobFinishes.orValue(false) == false
      message: "it is in mcad's queue, and KubeRay suspends only a RayJob that frees its cluster: keep \"shutdownAfterJobFinishes: true\" under spec"
      reason: Forbidden
    - expression: "!variables.creates || !variables.queued || variables.held[0] || variables.restored && variables.statuses[0] != ''"
      messageExpression: "'this ' + variables.kind + \" has to wait in mcad's queue, which starts it when its turn comes: add \" + variables.suspendLine"
      reason: Forbidden
    - expression: "!variables.held[1] || variables.held[0] || !variables.queued"
      messageExpression: "\"it waits in mcad's queue, and only mcad releases it: keep \" + variables.suspendLine + '. kubectl mcad explain says why it waits'"
      reason: Forbidden
    - expression: "!variables.held[1] || variables.held[0] || variables.parents[1].all(r, r.kind == 'AppWrapper') || variables.byParent"
      messageExpression: "'it is part of a ' + variables.parents[1][0].kind + ', whose operator alone releases it'"
      reason: Forbidden
    - expression: variables.labelled[0] || !variables.labelled[1]
      message: the label mcad.dev/managed keeps it in mcad's queue, and cannot be removed or changed
      reason: Forbidden
    - expression: variables.statuses[0] == variables.statuses[1] || variables.statuses[0] == '' && !variables.labelled[1]
      message: "only mcad writes the annotation mcad.dev/status: leave it as it is, and use kubectl apply or edit in place of replace"
      reason: Forbidden
    - expression: "!variables.joins || ['mcad.dev/status', 'mcad.dev/submitter', 'mcad.dev/trace'].all(key, !(key in variables.annotations[0]))"
      message: "it cannot bring the annotations mcad.dev/status, mcad.dev/submitter or mcad.dev/trace into mcad's queue: remove them first"
      reason: Forbidden
    - expression: variables.kind == 'Pod' || variables.parents[0] == variables.parents[1] || size(variables.parents[0]) == 0 || !variables.queued
      messageExpression: "\"it is in mcad's queue by itself, and cannot become part of a \" + variables.parents[0][0].kind"
      reason: Forbidden
    - expression: "!variables.exempt[1] || variables.exempt[0] || variables.held[0]"
      message: without spec.clusterSelector it would start a cluster that mcad's queue has not admitted, so create a new RayJob
      reason: Forbidden
    - expression: "!variables.admitted || !variables.reapplies || variables.held[1] || !variables.held[0]"
      messageExpression: "\"mcad has started it, and this manifest's \" + variables.suspendLine + ' would stop its pods, so nothing was changed. ' + 'Change it with kubectl edit or patch, or stop it with: ' + variables.onHold"
      reason: Forbidden
    - expression: "!variables.isPart || size(variables.outgrown) == 0 && variables.parents[0] == variables.parents[1] || variables.byParent || variables.byOperator"
      messageExpression: "'it is part of a ' + variables.parents[1][0].kind + ', whose operator alone may change ' + (size(variables.outgrown) == 0 ? 'metadata.ownerReferences' : 'spec.' + variables.outgrown[0]) + ' like this'"
      reason: Forbidden
    - expression: "!variables.admitted || size(variables.outgrown) == 0 || variables.byOperator"
      messageExpression: "'mcad has admitted it at its present size and place, so spec.' + variables.outgrown[0] + ' cannot change like this. Stop it first with: ' + variables.onHold"
      reason: Forbidden
    - expression: "!variables.admitted || (variables.limits[1] == 0.0 || variables.limits[0] > 0.0 && variables.limits[0] <= variables.limits[1]) && (variables.deadlines[1] < 0 || variables.deadlines[0] >= 0 && variables.deadlines[0] <= variables.deadlines[1])"
      message: mcad.dev/time-limit and activeDeadlineSeconds cannot be raised or removed after admission, since others are promised its resources by them
      reason: Forbidden
    - expression: "!variables.isReleasedPod || variables.groups[0] == variables.groups[1] && request.?subResource.orValue('') != 'resize'"
      message: mcad has admitted this Pod, so its size, mcad.dev/pod-group and mcad.dev/pod-group-size cannot change
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-queued-trace
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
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
    - name: submitter-or-trace-changes
      expression: "['mcad.dev/submitter', 'mcad.dev/trace'].exists(key, object.metadata.?annotations[?key].orValue('') != (request.operation == 'CREATE' ? '' : oldObject.metadata.?annotations[?key].orValue(''))) || object.metadata.?labels[?'velero.io/restore-name'].hasValue() && (request.operation == 'CREATE' || !oldObject.metadata.?labels[?'velero.io/restore-name'].hasValue()) && object.metadata.?annotations[?'mcad.dev/status'].hasValue()"
    - name: not-by-the-controller
      expression: request.userInfo.username != 'system:serviceaccount:mcad-system:mcad-controller' && !(dyn(request.options).?fieldManager.orValue('') == 'mcad-controller' && authorizer.group('mcad.dev').resource('queuestatuses').subresource('status').check('patch').allowed())
    - name: the-controller-has-its-role
      expression: authorizer.serviceAccount('mcad-system', 'mcad-controller') .group('mcad.dev').resource('queuestatuses').subresource('status').check('patch').allowed()
    - name: not-a-ray-jobs-cluster
      expression: request.operation != 'CREATE' || request.kind.kind != 'RayCluster' || !object.metadata.?ownerReferences.orValue([]).exists(r, r.?controller.orValue(false) && r.kind == 'RayJob' && r.apiVersion.startsWith('ray.io/'))
  variables:
    - name: creates
      expression: request.operation == 'CREATE'
    - name: restores
      expression: authorizer.group('').resource('users').check('impersonate').allowed()
    - name: submitter
      expression: string(object.metadata.?annotations[?'mcad.dev/submitter'].orValue(''))
    - name: trace
      expression: string(object.metadata.?annotations[?'mcad.dev/trace'].orValue(''))
    - name: oldTrace
      expression: string(oldObject.metadata.?annotations[?'mcad.dev/trace'].orValue(''))
    - name: lines
      expression: "variables.trace == '' ? [] : variables.trace.split('\\n')"
    - name: oldLines
      expression: variables.oldTrace.split('\n').filter(line, line != '')
    - name: added
      expression: "variables.creates ? variables.lines : [variables.lines[size(variables.lines) - 1]]"
    - name: addsOwn
      expression: size(variables.lines) <= 51 && variables.added.all(line, line.matches('^[^ ]{1,40} [0-9T:-]{19}Z (hold|release|requeue|priority=-?[0-9]{1,10}) [^ ]{1,300} .+$') && line.split(' ', 5)[4] == request.userInfo.username)
    - name: record
      expression: string(oldObject.metadata.?annotations[?'mcad.dev/status'].orValue(''))
    - name: awaiting
      expression: size(variables.oldLines) - 1 - variables.oldLines.map(line, '"lastLine":' + strings.quote(line)) .lastIndexOf(variables.record.find(r'"lastLine":"([^"\\]|\\.)*"'))
    - name: mayBeSubmitter
      expression: "variables.submitter == '' ? variables.record != '' : variables.record.contains('\"submitter\":' + strings.quote(variables.submitter))"
  validations:
    - expression: "!variables.creates || variables.submitter in ['', request.userInfo.username] || variables.restores || (request.resource.resource == 'appwrappers' && authorizer.group(request.resource.group).resource('appwrappers').subresource('status').namespace(request.namespace).check('patch').allowed())"
      messageExpression: "'you are ' + request.userInfo.username + ', and cannot submit in the name of another: ' + 'remove the annotation mcad.dev/submitter, or use kubectl mcad submit'"
      reason: Forbidden
    - expression: "!variables.creates || variables.addsOwn || variables.restores"
      message: "a new job cannot tell what others have done: remove the annotation mcad.dev/trace, or use kubectl mcad submit"
      reason: Forbidden
    - expression: variables.creates || variables.submitter == oldObject.metadata.?annotations[?'mcad.dev/submitter'].orValue('') || variables.mayBeSubmitter
      message: the annotation mcad.dev/submitter cannot be added or changed, nor removed before the controller has recorded it
      reason: Forbidden
    - expression: "variables.creates || variables.trace == variables.oldTrace || (variables.trace == '' ? variables.awaiting == 0 : variables.addsOwn && size(variables.lines) > variables.awaiting && variables.added[0].startsWith(oldObject.metadata.resourceVersion + ' ') && ([''] + variables.oldLines + variables.added).join('\\n').endsWith('\\n' + variables.trace))"
      message: "the annotation mcad.dev/trace can only gain a line in your own name, and lose those that the controller has recorded: leave it as it is"
      reason: Forbidden
    - expression: "!(object.metadata.?labels[?'velero.io/restore-name'].hasValue() && (request.operation == 'CREATE' || !oldObject.metadata.?labels[?'velero.io/restore-name'].hasValue()) && object.metadata.?annotations[?'mcad.dev/status'].hasValue()) || variables.restores"
      message: "only a restore from a backup may set the label velero.io/restore-name on what has the annotation mcad.dev/status: remove the label, or use kubectl mcad submit"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-rollouts
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - datadoghq.com
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - extendeddaemonsets
          - extendeddaemonsetreplicasets
      - apiGroups:
          - datadoghq.com
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - extendeddaemonsetsettings
  variables:
    - name: pods
      expression: authorizer.group('').resource('pods').namespace(request.namespace)
    - name: isUpdate
      expression: request.operation == 'UPDATE'
    - name: writesSpec
      expression: request.operation == 'CREATE' || (variables.isUpdate && object.?spec != oldObject.?spec)
    - name: gainsOwner
      expression: variables.isUpdate && object.metadata.?ownerReferences.orValue([]).exists(owner, !oldObject.metadata.?ownerReferences.orValue([]).exists(old, old.uid == owner.uid && old.?controller == owner.?controller))
    - name: relabelsReplicaSet
      expression: variables.isUpdate && request.resource.resource == 'extendeddaemonsetreplicasets' && object.metadata.?labels != oldObject.metadata.?labels
    - name: replaces
      expression: "request.resource.resource != 'extendeddaemonsets' ? '' : object.metadata.?annotations[?'extendeddaemonset.datadoghq.com/old-daemonset'].orValue('')"
    - name: migrates
      expression: variables.replaces != '' && (!variables.isUpdate || variables.replaces != oldObject.metadata.?annotations[?'extendeddaemonset.datadoghq.com/old-daemonset'].orValue(''))
    - name: writesGoodRevision
      expression: variables.isUpdate && !(object.metadata.?annotations[?'mcad.dev/good-revision'].orValue('') in ['', oldObject.metadata.?annotations[?'mcad.dev/good-revision'].orValue('')])
  validations:
    - expression: "!variables.writesGoodRevision || variables.pods.check('create').allowed()"
      message: you may not create pods in this namespace, so you may not write the annotation mcad.dev/good-revision
      reason: Forbidden
    - expression: "!(variables.writesSpec || variables.migrates) || variables.pods.check('create').allowed()"
      message: you may not create pods in this namespace, so you may not write this spec or start a migration
      reason: Forbidden
    - expression: "!(variables.gainsOwner || variables.relabelsReplicaSet) || variables.pods.check('create').allowed()"
      message: you may not create pods in this namespace, so you may not change what this object belongs to
      reason: Forbidden
    - expression: request.resource.resource != 'extendeddaemonsetsettings' || (variables.isUpdate && !variables.writesSpec) || variables.pods.check('delete').allowed()
      message: you may not delete pods in this namespace, so you may not change the Settings that replace them
      reason: Forbidden
    - expression: "!variables.migrates || variables.pods.check('delete').allowed()"
      message: you may not delete pods in this namespace, so you may not take over those of a DaemonSet
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-keep
  finalizers:
    - mcad.dev/keep
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  policyName: mcad-keep
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-appwrapper-labels
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: mcad-appwrapper-labels
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-appwrapper-trace
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: mcad-appwrapper-trace
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-queued-objects
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: mcad-queued-objects
  validationActions:
    - Deny
  matchResources:
    objectSelector:
      matchLabels:
        mcad.dev/managed: "true"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-queued-objects-namespaces
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: mcad-queued-objects
  validationActions:
    - Deny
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
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-queued-trace
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: mcad-queued-trace
  validationActions:
    - Deny
  matchResources:
    objectSelector:
      matchLabels:
        mcad.dev/managed: "true"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-queued-trace-namespaces
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: mcad-queued-trace
  validationActions:
    - Deny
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
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-rollouts
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: mcad-rollouts
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-appwrappers
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
  annotations:
    mcad.dev/allowed-resources: /pods,/podtemplates,/services,/configmaps,/secrets,/persistentvolumeclaims,resource.k8s.io/resourceclaims,resource.k8s.io/resourceclaimtemplates,apps/deployments,apps/statefulsets,batch/jobs,networking.k8s.io/ingresses,route.openshift.io/routes,scheduling.x-k8s.io/podgroups,scheduling.sigs.k8s.io/podgroups,jobset.x-k8s.io/jobsets,leaderworkerset.x-k8s.io/leaderworkersets,kubeflow.org/pytorchjobs,kubeflow.org/mpijobs,trainer.kubeflow.org/trainjobs,ray.io/rayclusters,ray.io/rayjobs
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - workload.codeflare.dev
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - appwrappers
  matchConditions:
    - name: items-infos-or-limit-change
      expression: request.operation == 'CREATE' || object.?spec.?resources.?GenericItems.orValue([]) != oldObject.?spec.?resources.?GenericItems.orValue([]) || object.?spec.?components.orValue([]) != oldObject.?spec.?components.orValue([]) || object.metadata.?annotations[?'mcad.dev/array'] != oldObject.metadata.?annotations[?'mcad.dev/array'] || object.metadata.?annotations[?'mcad.dev/time-limit'].orValue('') != oldObject.metadata.?annotations[?'mcad.dev/time-limit'].orValue('')
  variables:
    - name: limits
      expression: "[object, oldObject].map(o, o.metadata.?annotations[?'mcad.dev/time-limit'].orValue('').trim()) .map(text, text.matches('^[0-9]+:[0-9]+:[0-9]+$') ? '0-' + text : text) .map(text, !text.matches('^[0-9]{1,5}-[0-9]{1,6}(:[0-5]?[0-9]){0,2}$') ? text : (text + ':0:0:').replace('-', 'd').replace(':', 'h', 1).replace(':', 'm', 1).split(':')[0] + 's') .map(text, text.matches('^([0-9]{1,5}([.][0-9]+)?d)?([0-9]{1,6}([.][0-9]+)?(ms|s|m|h)){0,4}$') ? text : '') .map(text, (text.contains('d') ? text : '0d' + text).split('d')) .map(parts, double(parts[0]) * 86400.0 + double(duration(parts[1] + '0s').getSeconds()))"
    - name: components
      expression: object.?spec.?components.orValue([])
    - name: oldComponents
      expression: "request.operation == 'CREATE' ? [] : oldObject.?spec.?components.orValue([])"
    - name: arrayChanges
      expression: request.operation == 'UPDATE' && object.metadata.?annotations[?'mcad.dev/array'] != oldObject.metadata.?annotations[?'mcad.dev/array']
    - name: itemsChange
      expression: request.operation == 'CREATE' || variables.arrayChanges || object.?spec.?resources.?GenericItems.orValue([]) != oldObject.?spec.?resources.?GenericItems.orValue([]) || variables.components.map(c, c.?template) != variables.oldComponents.map(c, c.?template) || variables.components.map(c, c.?podSets.orValue([])) != variables.oldComponents.map(c, c.?podSets.orValue([]))
    - name: infos
      expression: variables.components.map(c, c.?podSetInfos.orValue([]))
    - name: oldInfos
      expression: variables.oldComponents.map(c, c.?podSetInfos.orValue([]))
    - name: manifests
      expression: "!variables.itemsChange ? [] : object.?spec.?resources.?GenericItems.orValue([]).map(i, has(i.generictemplate), i.generictemplate) + object.?spec.?components.orValue([]).map(c, has(c.template), c.template)"
    - name: kinds
      expression: "variables.manifests.map(m, (m.apiVersion.contains('/') ? m.apiVersion.split('/')[0] : '') + '/' + m.kind)"
    - name: unlisted
      expression: variables.kinds.filter(k, !(k in ["/Pod","/PodTemplate","/Service","/ConfigMap","/Secret","/PersistentVolumeClaim","resource.k8s.io/ResourceClaim","resource.k8s.io/ResourceClaimTemplate","apps/Deployment","apps/StatefulSet","batch/Job","networking.k8s.io/Ingress","route.openshift.io/Route","scheduling.x-k8s.io/PodGroup","scheduling.sigs.k8s.io/PodGroup","jobset.x-k8s.io/JobSet","leaderworkerset.x-k8s.io/LeaderWorkerSet","kubeflow.org/PyTorchJob","kubeflow.org/MPIJob","trainer.kubeflow.org/TrainJob","ray.io/RayCluster","ray.io/RayJob"]))
  validations:
    - expression: "!variables.arrayChanges || authorizer.group(request.resource.group).resource('appwrappers').namespace(request.namespace).check('create').allowed()"
      message: you may not create wrappers in this namespace, so you may not change the annotation mcad.dev/array
      reason: Forbidden
    - expression: variables.infos == variables.oldInfos || (variables.infos + variables.oldInfos).all(list, size(list) == 0) || authorizer.group(request.resource.group).resource('appwrappers').subresource('podsetinfos').namespace(request.namespace).check('update').allowed()
      message: "you may not set or change podSetInfos: that takes the right to update appwrappers/podsetinfos, which the mcad chart gives to queue.podSetInfosWriters"
      reason: Forbidden
    - expression: request.operation == 'CREATE' || size(variables.components) == 0 || !(oldObject.?status.?mcad.?phase.orValue('') in ['Creating', 'Running', 'Resetting']) || variables.limits[1] == 0.0 || (variables.limits[0] > 0.0 && variables.limits[0] <= variables.limits[1])
      message: "the annotation mcad.dev/time-limit cannot be raised or removed after admission, since others are promised its resources by it: set spec.suspend, wait until its items are gone, and then change it"
      reason: Forbidden
    - expression: request.operation != 'CREATE' || !has(object.spec.resources) || !object.spec.?suspend.orValue(false) || !( object.metadata.?labels[?'kueue.x-k8s.io/queue-name'].hasValue() && (has(object.metadata.managedFields) && !object.metadata.managedFields.exists(m, m.?fieldsV1[?'f:spec'][?'f:suspend'].hasValue())))
      message: "Kueue has suspended this wrapper and would never release it, since it cannot read spec.resources (v1beta1): submit it with spec.components (v1beta2), or in a namespace that Kueue does not manage"
      reason: Invalid
    - expression: size(variables.unlisted) == 0
      messageExpression: "'a wrapper cannot hold ' + (variables.unlisted[0].startsWith('/') ? variables.unlisted[0].substring(1) : variables.unlisted[0]) + ': that kind is not in queue.allowedKinds of the mcad chart'"
      reason: Invalid
    - expression: "!('/Pod' in variables.kinds) || authorizer.group('').resource('pods').namespace(request.namespace).check('create').allowed()"
      message: you may not create pods in this namespace, so you may not wrap a Pod
      reason: Forbidden
    - expression: "!('/PodTemplate' in variables.kinds) || authorizer.group('').resource('podtemplates').namespace(request.namespace).check('create').allowed()"
      message: you may not create podtemplates in this namespace, so you may not wrap a PodTemplate
      reason: Forbidden
    - expression: "!('/Service' in variables.kinds) || authorizer.group('').resource('services').namespace(request.namespace).check('create').allowed()"
      message: you may not create services in this namespace, so you may not wrap a Service
      reason: Forbidden
    - expression: "!('/ConfigMap' in variables.kinds) || authorizer.group('').resource('configmaps').namespace(request.namespace).check('create').allowed()"
      message: you may not create configmaps in this namespace, so you may not wrap a ConfigMap
      reason: Forbidden
    - expression: "!('/Secret' in variables.kinds) || authorizer.group('').resource('secrets').namespace(request.namespace).check('create').allowed()"
      message: you may not create secrets in this namespace, so you may not wrap a Secret
      reason: Forbidden
    - expression: "!('/PersistentVolumeClaim' in variables.kinds) || authorizer.group('').resource('persistentvolumeclaims').namespace(request.namespace).check('create').allowed()"
      message: you may not create persistentvolumeclaims in this namespace, so you may not wrap a PersistentVolumeClaim
      reason: Forbidden
    - expression: "!('resource.k8s.io/ResourceClaim' in variables.kinds) || authorizer.group('resource.k8s.io').resource('resourceclaims').namespace(request.namespace).check('create').allowed()"
      message: you may not create resourceclaims.resource.k8s.io in this namespace, so you may not wrap a ResourceClaim
      reason: Forbidden
    - expression: "!('resource.k8s.io/ResourceClaimTemplate' in variables.kinds) || authorizer.group('resource.k8s.io').resource('resourceclaimtemplates').namespace(request.namespace).check('create').allowed()"
      message: you may not create resourceclaimtemplates.resource.k8s.io in this namespace, so you may not wrap a ResourceClaimTemplate
      reason: Forbidden
    - expression: "!('apps/Deployment' in variables.kinds) || authorizer.group('apps').resource('deployments').namespace(request.namespace).check('create').allowed()"
      message: you may not create deployments.apps in this namespace, so you may not wrap a Deployment
      reason: Forbidden
    - expression: "!('apps/StatefulSet' in variables.kinds) || authorizer.group('apps').resource('statefulsets').namespace(request.namespace).check('create').allowed()"
      message: you may not create statefulsets.apps in this namespace, so you may not wrap a StatefulSet
      reason: Forbidden
    - expression: "!('batch/Job' in variables.kinds) || authorizer.group('batch').resource('jobs').namespace(request.namespace).check('create').allowed()"
      message: you may not create jobs.batch in this namespace, so you may not wrap a Job
      reason: Forbidden
    - expression: "!('networking.k8s.io/Ingress' in variables.kinds) || authorizer.group('networking.k8s.io').resource('ingresses').namespace(request.namespace).check('create').allowed()"
      message: you may not create ingresses.networking.k8s.io in this namespace, so you may not wrap a Ingress
      reason: Forbidden
    - expression: "!('route.openshift.io/Route' in variables.kinds) || authorizer.group('route.openshift.io').resource('routes').namespace(request.namespace).check('create').allowed()"
      message: you may not create routes.route.openshift.io in this namespace, so you may not wrap a Route
      reason: Forbidden
    - expression: "!('scheduling.x-k8s.io/PodGroup' in variables.kinds) || authorizer.group('scheduling.x-k8s.io').resource('podgroups').namespace(request.namespace).check('create').allowed()"
      message: you may not create podgroups.scheduling.x-k8s.io in this namespace, so you may not wrap a PodGroup
      reason: Forbidden
    - expression: "!('scheduling.sigs.k8s.io/PodGroup' in variables.kinds) || authorizer.group('scheduling.sigs.k8s.io').resource('podgroups').namespace(request.namespace).check('create').allowed()"
      message: you may not create podgroups.scheduling.sigs.k8s.io in this namespace, so you may not wrap a PodGroup
      reason: Forbidden
    - expression: "!('jobset.x-k8s.io/JobSet' in variables.kinds) || authorizer.group('jobset.x-k8s.io').resource('jobsets').namespace(request.namespace).check('create').allowed()"
      message: you may not create jobsets.jobset.x-k8s.io in this namespace, so you may not wrap a JobSet
      reason: Forbidden
    - expression: "!('leaderworkerset.x-k8s.io/LeaderWorkerSet' in variables.kinds) || authorizer.group('leaderworkerset.x-k8s.io').resource('leaderworkersets').namespace(request.namespace).check('create').allowed()"
      message: you may not create leaderworkersets.leaderworkerset.x-k8s.io in this namespace, so you may not wrap a LeaderWorkerSet
      reason: Forbidden
    - expression: "!('kubeflow.org/PyTorchJob' in variables.kinds) || authorizer.group('kubeflow.org').resource('pytorchjobs').namespace(request.namespace).check('create').allowed()"
      message: you may not create pytorchjobs.kubeflow.org in this namespace, so you may not wrap a PyTorchJob
      reason: Forbidden
    - expression: "!('kubeflow.org/MPIJob' in variables.kinds) || authorizer.group('kubeflow.org').resource('mpijobs').namespace(request.namespace).check('create').allowed()"
      message: you may not create mpijobs.kubeflow.org in this namespace, so you may not wrap a MPIJob
      reason: Forbidden
    - expression: "!('trainer.kubeflow.org/TrainJob' in variables.kinds) || authorizer.group('trainer.kubeflow.org').resource('trainjobs').namespace(request.namespace).check('create').allowed()"
      message: you may not create trainjobs.trainer.kubeflow.org in this namespace, so you may not wrap a TrainJob
      reason: Forbidden
    - expression: "!('ray.io/RayCluster' in variables.kinds) || authorizer.group('ray.io').resource('rayclusters').namespace(request.namespace).check('create').allowed()"
      message: you may not create rayclusters.ray.io in this namespace, so you may not wrap a RayCluster
      reason: Forbidden
    - expression: "!('ray.io/RayJob' in variables.kinds) || authorizer.group('ray.io').resource('rayjobs').namespace(request.namespace).check('create').allowed()"
      message: you may not create rayjobs.ray.io in this namespace, so you may not wrap a RayJob
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-appwrappers
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: mcad-appwrappers
  validationActions:
    - Deny
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mcad-controller
  namespace: mcad-system
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: mcad
      app.kubernetes.io/component: controller
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mcad-controller
  namespace: mcad-system
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: keptlogs.mcad.dev
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: mcad.dev
  scope: Namespaced
  names:
    kind: KeptLog
    listKind: KeptLogList
    plural: keptlogs
    singular: keptlog
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Attempt
          type: integer
          jsonPath: .spec.attempt
        - name: Pod
          type: string
          jsonPath: .spec.pod
        - name: Container
          type: string
          jsonPath: .spec.container
        - name: Cause
          type: string
          jsonPath: .spec.cause
        - name: Reason
          type: string
          jsonPath: .spec.reason
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          description: The end of a container's log, which mcad keeps for as long as its owner exists. Grant it only together with pods/log. Each attempt keeps its first three failures and the latest, a RayJob's status.message, and two each of the pods that were deleted or stopped.
          properties:
            spec:
              type: object
              required:
                - attempt
                - cause
                - pod
                - container
                - time
                - run
              properties:
                attempt:
                  type: integer
                  description: Which of its owner's tries it belongs to.
                cause:
                  type: string
                  description: "Whether the container failed, an operator quoted it, someone else deleted its pod, or mcad did: Failed, Reported, Deleted, Stopped."
                pod:
                  type: string
                  description: The pod's name.
                container:
                  type: string
                  description: The container's name.
                node:
                  description: The pod's node.
                  type: string
                exitCode:
                  description: Absent while it runs, and if it never started.
                  type: integer
                reason:
                  description: The kubelet's word, such as OOMKilled, Error or Evicted.
                  type: string
                time:
                  type: string
                  description: When it ended, or was about to be stopped.
                run:
                  type: integer
                  description: How often the container had restarted before.
                text:
                  description: "The last lines: up to 200, or 16 KiB."
                  type: string
                  maxLength: 16384
                terminationMessage:
                  description: The container's own.
                  type: string
                  maxLength: 4096
                problem:
                  description: Why the log could not be read.
                  type: string
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: appwrappers.workload.codeflare.dev
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: workload.codeflare.dev
  scope: Namespaced
  names:
    kind: AppWrapper
    listKind: AppWrapperList
    plural: appwrappers
    singular: appwrapper
    shortNames:
      - aw
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Status
          type: string
          jsonPath: .status['state','phase']
        - name: Reason
          type: string
          jsonPath: .status.mcad['waiting','ending'].reason
        - name: Priority
          type: integer
          jsonPath: .status.systempriority
        - name: Running
          type: integer
          jsonPath: .status.running
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Member
          type: string
          jsonPath: .status.mcad.placement.member
          priority: 1
        - name: Message
          type: string
          jsonPath: .status.message
          priority: 1
      selectableFields:
        - jsonPath: .status.mcad.phase
        - jsonPath: .status.mcad.trouble.reason
        - jsonPath: .status.controllerfirsttimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          description: "A whole job: objects that are created together, once there is capacity for all their pods."
          x-kubernetes-validations:
            - rule: has(self.spec.resources) != has(self.spec.components)
              message: give exactly one of spec.resources (v1beta1) and spec.components (v1beta2)
            - rule: has(self.spec.managedBy) == has(oldSelf.spec.managedBy) && (!has(self.spec.managedBy) || self.spec.managedBy == oldSelf.spec.managedBy)
              message: spec.managedBy cannot change
            - rule: "!has(oldSelf.status) || (has(self.spec.resources) == has(oldSelf.spec.resources) && (!has(self.spec.resources) || (has(self.spec.resources.GenericItems) == has(oldSelf.spec.resources.GenericItems) && (!has(self.spec.resources.GenericItems) || self.spec.resources.GenericItems == oldSelf.spec.resources.GenericItems)))) || !(has(oldSelf.status) && has(oldSelf.status.mcad) && has(oldSelf.status.mcad.items))"
              message: "the items cannot change while they are deployed: delete the wrapper and submit it again, or, if it has not finished, set spec.suspend and wait until its items are gone"
            - rule: "!has(oldSelf.status) || (has(self.spec.components) == has(oldSelf.spec.components) && (!has(self.spec.components) || self.spec.components.map(c, c.template) == oldSelf.spec.components.map(c, c.template))) || !(has(oldSelf.status) && has(oldSelf.status.mcad) && has(oldSelf.status.mcad.items))"
              message: "the items cannot change while they are deployed: delete the wrapper and submit it again, or, if it has not finished, set spec.suspend and wait until its items are gone"
            - rule: "!has(oldSelf.status) || (has(self.spec.components) == has(oldSelf.spec.components) && (!has(self.spec.components) || self.spec.components.map(c, c.?podSets) == oldSelf.spec.components.map(c, c.?podSets))) || !(has(oldSelf.status) && has(oldSelf.status.mcad) && has(oldSelf.status.mcad.items))"
              message: "the items cannot change while they are deployed: delete the wrapper and submit it again, or, if it has not finished, set spec.suspend and wait until its items are gone"
            - rule: oldSelf.spec.?schedulingSpec.?dispatchDuration.?limit.orValue(0) <= 0 || (self.spec.?schedulingSpec.?dispatchDuration.?limit.orValue(0) > 0 && self.spec.?schedulingSpec.?dispatchDuration.?limit.orValue(0) <= oldSelf.spec.?schedulingSpec.?dispatchDuration.?limit.orValue(0)) || !(has(oldSelf.status) && has(oldSelf.status.mcad) && has(oldSelf.status.mcad.items) && oldSelf.status.mcad.phase in ['Creating', 'Running', 'Resetting'])
              message: "dispatchDuration.limit cannot be raised or removed after admission, since others are promised its resources by it: set spec.suspend, wait until its items are gone, and then change it"
          properties:
            spec:
              type: object
              properties:
                suspend:
                  description: Puts the job on hold. If it is running, its items are deleted, but for its volume claims. It keeps its position in the queue.
                  type: boolean
                priority:
                  description: Larger goes first. By default it is the value of the highest PriorityClass that its pods name, or else 0. It does not change the priority of its pods.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                priorityslope:
                  description: The priority that it gains for each second of waiting, counted from its creation, where the controller has --dynamic-priority.
                  x-kubernetes-preserve-unknown-fields: true
                resources:
                  description: The items of a v1beta1 wrapper. Give either this or components.
                  type: object
                  properties:
                    GenericItems:
                      description: The wrapped objects. They are created in this order. While they are deployed, neither they nor their pod sets can change. A field that an item's kind lacks fails the wrapper, unless it is null or repeats what the pod templates under it say. A Deployment, a StatefulSet and each role of a PyTorchJob make replicas pods. A Job makes parallelism, or completions if smaller, and a JobSet that × each job's replicas. A LeaderWorkerSet makes replicas × size. A RayCluster or RayJob makes the head with any autoscaler, the submitter, and for each group that is not suspended its replicas (0 by default, within minReplicas and maxReplicas) × numOfHosts. A kind that an admin adds makes each pod template × the replicas beside it.
                      maxItems: 100
                      type: array
                      items:
                        type: object
                        properties:
                          generictemplate:
                            type: object
                            description: A whole manifest. It is created in the wrapper's namespace.
                            x-kubernetes-embedded-resource: true
                            x-kubernetes-preserve-unknown-fields: true
                          custompodresources:
                            description: The item's demand, in place of what its pod templates say. Where the two differ, the wrapper gets a warning. Quota is charged the larger.
                            type: array
                            items:
                              type: object
                              required:
                                - replicas
                                - requests
                              properties:
                                replicas:
                                  type: integer
                                  description: How many pods of this size there are.
                                  minimum: 0
                                  maximum: 2147483647
                                requests:
                                  type: object
                                  description: What each pod requests.
                                  additionalProperties:
                                    x-kubernetes-preserve-unknown-fields: true
                                limits:
                                  description: Stands in for a request that is zero or absent.
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-preserve-unknown-fields: true
                          completionstatus:
                            description: Keywords, separated by commas. If any item has this, only such items decide when the wrapper is complete. A job is done when it ends, and another item once the type of a true condition begins with a keyword. Case does not matter. Such an item has failed if its condition Failed is True. With Complete,Failed a failure is not retried, and status.state is Completed though kubectl mcad shows the failure. A Job has succeeded when it is Complete or its success policy is met, a JobSet when Completed, a PyTorchJob when Succeeded, and a Pod when Succeeded and not interrupted. Each has failed when it says Failed. A RayJob has succeeded when it is Complete with the jobStatus SUCCEEDED, and has failed with any other end.
                            type: string
                          replicas:
                            description: Accepted for older clients, and not used.
                            type: integer
                            minimum: -2147483648
                            maximum: 2147483647
                          replica:
                            description: Accepted for older clients, and not used.
                            type: integer
                            minimum: -2147483648
                            maximum: 2147483647
                          minavailable:
                            description: Accepted for older clients, and not used.
                            type: integer
                            minimum: -2147483648
                            maximum: 2147483647
                          allocated:
                            description: Accepted for older clients, and not used.
                            type: integer
                            minimum: -2147483648
                            maximum: 2147483647
                          priority:
                            description: Accepted for older clients, and not used.
                            type: number
                          priorityslope:
                            description: Accepted for older clients, and not used.
                            x-kubernetes-preserve-unknown-fields: true
                          apiVersion:
                            description: Accepted for older clients, and not used.
                            type: string
                          kind:
                            description: Accepted for older clients, and not used.
                            type: string
                          metadata:
                            description: Accepted for older clients, and not used.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                    Items:
                      description: Accepted only when empty. Use GenericItems.
                      x-kubernetes-validations:
                        - rule: self.size() == 0
                          message: "resources.Items is accepted only when empty: move each entry to GenericItems, and rename its template to generictemplate"
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    apiVersion:
                      description: Accepted for older clients, and not used.
                      type: string
                    kind:
                      description: Accepted for older clients, and not used.
                      type: string
                    metadata:
                      description: Accepted for older clients, and not used.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                schedulingSpec:
                  description: Time limits, retries and the choice of clusters of a v1beta1 wrapper. v1beta2 uses annotations.
                  type: object
                  properties:
                    minAvailable:
                      description: How many pods must be running or have succeeded once the grace period has passed. From 1 up, a failed job is retried. With 0, the default, one pod must if requeuing.timeInSeconds is set. With -1 none must, and a failed job keeps its items and capacity until it is held, preempted or deleted.
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    requeuing:
                      description: Grace periods and retries.
                      type: object
                      properties:
                        timeInSeconds:
                          type: integer
                          description: "The first grace period: how long it may have too few pods. 300 by default. With neither this nor minAvailable, pods that never start get 5 or 30 minutes, and 6 hours once the attempt has run for an hour or a pod has succeeded. In either API version, pods that start in steps get a grace for each step: those of a JobSet with dependsOn or InOrder, an OrderedReady StatefulSet, a LeaderReady LeaderWorkerSet, and a RayJob."
                        initialTimeInSeconds:
                          type: integer
                          description: Written by early releases of MCAD. Leave it out.
                        maxTimeInSeconds:
                          type: integer
                          description: Caps the grace period. 0 for no cap.
                        growthType:
                          type: string
                          description: "How the grace period grows with each retry: exponential (the default) doubles it, linear adds the first one, and none keeps it."
                        numRequeuings:
                          type: integer
                          description: Written by early releases of MCAD. Leave it out.
                        maxNumRequeuings:
                          type: integer
                          description: How many retries it gets. 0, the default, is any number, and -1 is none.
                        forceDeletionTimeInSeconds:
                          type: integer
                          description: How long its pods get to terminate before they are force-deleted. 570 by default, and 0 for ever. After a preemption it is 10 minutes at most.
                        pauseTimeInSeconds:
                          type: integer
                          description: The pause before a retry. 90 by default.
                    dispatchDuration:
                      description: How long it runs.
                      type: object
                      properties:
                        limit:
                          type: integer
                          description: For how many seconds it may run, over all its attempts. After admission it can only be lowered. It lets the job start on reserved capacity, if it leaves 5 s to start, the pods' termination grace period, any debug hold and, on new nodes or with --admit-by=quota, --node-wait.
                        expected:
                          type: integer
                          description: For how many seconds it should run. It improves expected start times, and is not enforced.
                        overrun:
                          type: boolean
                          description: Accepted for older clients, and not used.
                    nodeSelector:
                      description: Accepted for older clients, and not used.
                      type: object
                      additionalProperties:
                        type: string
                    clusterScheduling:
                      description: On a hub, the members that it may run on.
                      type: object
                      properties:
                        clusters:
                          type: array
                          description: Only these members.
                          items:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                description: A MemberCluster's name.
                        clusterSelector:
                          type: object
                          description: Only members whose labels match.
                          properties:
                            matchLabels:
                              type: object
                              additionalProperties:
                                type: string
                            matchExpressions:
                              type: array
                              items:
                                type: object
                                required:
                                  - key
                                  - operator
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    type: array
                                    items:
                                      type: string
                    dispatchingWindow:
                      description: Accepted for older clients, and not used.
                      type: object
                      properties:
                        start:
                          type: object
                          properties:
                            minTimestamp:
                              nullable: true
                              type: string
                            desiredTimestamp:
                              nullable: true
                              type: string
                            maxTimestamp:
                              nullable: true
                              type: string
                        end:
                          type: object
                          properties:
                            minTimestamp:
                              nullable: true
                              type: string
                            desiredTimestamp:
                              nullable: true
                              type: string
                            maxTimestamp:
                              nullable: true
                              type: string
                service:
                  description: Accepted for older clients, and not used.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                selector:
                  description: Accepted for older clients, and not used.
                  type: object
                  properties:
                    matchLabels:
                      type: object
                      additionalProperties:
                        type: string
                    matchExpressions:
                      type: array
                      items:
                        type: object
                        required:
                          - key
                          - operator
                        properties:
                          key:
                            type: string
                          operator:
                            type: string
                          values:
                            type: array
                            items:
                              type: string
                components:
                  description: The items of a v1beta2 wrapper. Deleting an unfinished one fails the wrapper, except for a Secret or ConfigMap, which mcad does not watch. status.componentStatus lists their declared pod sets first.
                  maxItems: 100
                  type: array
                  items:
                    type: object
                    required:
                      - template
                    properties:
                      template:
                        type: object
                        description: A whole manifest. It is created in the wrapper's namespace.
                        x-kubernetes-embedded-resource: true
                        x-kubernetes-preserve-unknown-fields: true
                      annotations:
                        description: Stored, and not used.
                        type: object
                        additionalProperties:
                          type: string
                      podSets:
                        description: Where its pod templates are. Kinds that mcad knows need none, and a declaration that contradicts one fails the wrapper, or for a LeaderWorkerSet's count gives a warning. For other kinds, a larger replicas beside the template wins. A wrapper needs at least one pod set.
                        maxItems: 8
                        type: array
                        items:
                          type: object
                          required:
                            - path
                          properties:
                            path:
                              type: string
                              description: Where the pod template is, as in `template.spec.workers[0].template`. A path that is malformed, repeated or leads to none fails the wrapper.
                            replicas:
                              description: How many pods it makes.
                              type: integer
                              minimum: -2147483648
                              maximum: 2147483647
                            annotations:
                              description: Hints for Kueue.
                              type: object
                              additionalProperties:
                                type: string
                      podSetInfos:
                        description: Merged into the pod sets by position, as Kueue does. Writing it takes the right to update appwrappers/podsetinfos. A label, annotation or node selector that contradicts the template fails the wrapper.
                        type: array
                        items:
                          type: object
                          properties:
                            labels:
                              type: object
                              description: Added to the pods.
                              additionalProperties:
                                type: string
                            annotations:
                              type: object
                              description: Added to the pods.
                              additionalProperties:
                                type: string
                            nodeSelector:
                              type: object
                              description: Added to the pods' own.
                              additionalProperties:
                                type: string
                            tolerations:
                              type: array
                              description: Added to the pods' own.
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                            schedulingGates:
                              type: array
                              description: Added to the pods' own.
                              items:
                                type: object
                                required:
                                  - name
                                properties:
                                  name:
                                    type: string
                                    description: The name of the scheduling gate.
                managedBy:
                  description: Names another controller. mcad then leaves the wrapper alone, and counts its pods like any others. workload.codeflare.dev/appwrapper-controller means mcad.
                  type: string
                  maxLength: 253
            status:
              type: object
              properties:
                mcad:
                  type: object
                  required:
                    - phase
                  description: The controller's own record.
                  x-kubernetes-map-type: atomic
                  properties:
                    phase:
                      type: string
                      description: "Where the wrapper is in its life: Queued, Creating, Running, Resetting, Kept, Removing, Expanded, Finished."
                    waiting:
                      description: Why it has not started. This is rewritten only when the cause changes. It keeps BehindReservation while a reservation is ahead, and a lack of capacity when a quota fills too.
                      type: object
                      required:
                        - reason
                        - message
                      properties:
                        reason:
                          type: string
                          description: "Why the wrapper waits: InsufficientResources, Fragmentation, NoEligibleNode, NeverFits, ClaimUnresolved, RuntimeUnresolved, GroupIncomplete, ResourceQuota, QuotaExceeded, BudgetSpent, NoQuotaLeaf, QuotaTreeBroken, Preempting, Defragmenting, Moving, GuaranteedRunTime, Reserved, BehindReservation, ReservationLapsed, Booked, RetryPause, Unschedulable, WouldNotStart, DidNotStart, Suspended, PolicyMissing, PredatesPolicy, NoMember, AfterUnfinished, AfterFailed, AfterMissing, AfterCircle, AfterInvalid, ArrayLimit, ArrayInvalid."
                        message:
                          type: string
                        shortfalls:
                          description: The figures when this cause began. QueueStatus has current ones.
                          type: array
                          items:
                            type: object
                            required:
                              - resource
                              - needed
                              - available
                            properties:
                              resource:
                                type: string
                              needed:
                                type: string
                              available:
                                type: string
                        quota:
                          description: The ResourceQuota, or the node of `tree`, that is in the way.
                          type: string
                        tree:
                          description: The quota tree that is in the way.
                          type: string
                        flavor:
                          description: The flavor that the figures are about.
                          type: string
                        topology:
                          description: The node label whose value its pods must share. The figures are those of the best value.
                          type: string
                        ruledOut:
                          description: How many nodes each cause rules out.
                          type: object
                          additionalProperties:
                            type: integer
                        after:
                          description: The names in mcad.dev/after that the reason is about.
                          type: array
                          items:
                            type: string
                        heldBy:
                          description: Stands for each roll-out that holds some of those nodes.
                          type: array
                          items:
                            type: string
                        members:
                          description: On a hub, the reason for each member.
                          type: array
                          items:
                            type: object
                            required:
                              - name
                              - reason
                              - message
                            properties:
                              name:
                                type: string
                              reason:
                                type: string
                                description: "Why this member does not take it: InsufficientResources, Fragmentation, NoEligibleNode, NeverFits, ResourceQuota, QuotaExceeded, Booked, NotSelected, Cordoned, NotReady, NamespaceNotAllowed, NamespaceMissing, KindMissing, ClaimUnresolved, NameTaken, DataElsewhere, RemovedWithData, TurnedDown."
                              message:
                                type: string
                        member:
                          description: On a hub, where it would not start.
                          type: string
                        bookings:
                          type: array
                          description: The first three bookings that keep it off some nodes.
                          items:
                            type: object
                            required:
                              - name
                              - start
                              - end
                            properties:
                              name:
                                type: string
                                description: That of the Booking.
                              start:
                                type: string
                              end:
                                type: string
                        reservation:
                          description: The capacity that is reserved for it, or was.
                          type: object
                          properties:
                            cluster:
                              description: On a hub, the member that has the reserved nodes.
                              type: string
                            since:
                              description: When the reservation was made. Absent once it has lapsed.
                              type: string
                            nodes:
                              description: The reserved nodes.
                              type: array
                              items:
                                type: string
                            startBy:
                              description: When the work in its way must be gone. Absent if some of that has no time limit.
                              type: string
                            lacking:
                              description: The least that work with no time limit has kept from it.
                              type: number
                            progressAt:
                              description: When `lacking` last fell.
                              type: string
                            lapses:
                              description: How often it has lapsed.
                              type: integer
                            lapsedAt:
                              description: When it last did.
                              type: string
                            lapsedBehind:
                              type: string
                              description: "What was in its way then: OverdueWork, NoTimeLimit, EndlessWork."
                        unreserved:
                          type: string
                          description: "Why it has no reservation though its turn has come: UnmanagedWork, NodesUnavailable, NodesBooked."
                    checked:
                      description: The digest of the items that an admission policy has passed.
                      type: object
                      required:
                        - policySince
                        - items
                      properties:
                        policySince:
                          type: string
                        items:
                          type: string
                    trace:
                      type: object
                      description: Who submitted it, and who has steered it.
                      properties:
                        submitter:
                          description: The Kubernetes user who submitted it, if that was checked.
                          type: string
                        entries:
                          description: Earliest first.
                          type: array
                          items:
                            type: object
                            required:
                              - time
                              - action
                            properties:
                              time:
                                type: string
                                description: When, by its writer's clock.
                              action:
                                type: string
                                description: "What was done: hold, release, priority, requeue."
                              priority:
                                description: The priority that was asked for.
                                type: integer
                              user:
                                description: The Kubernetes user, as the admission policy checked it. Absent for a change made with another tool, whose time is when the controller saw it.
                                type: string
                              onBehalfOf:
                                description: Whom that user says it acted for, as the portal's account names a Backstage user.
                                type: string
                              earlier:
                                description: How many earlier such actions are no longer listed.
                                type: integer
                        lastLine:
                          description: The last line of `mcad.dev/trace` that has been recorded.
                          type: string
                        held:
                          description: Whether it was last seen on hold.
                          type: boolean
                        priority:
                          description: The priority last seen.
                          type: integer
                        requeue:
                          description: The `mcad.dev/requeue` last seen.
                          type: string
                    attempts:
                      description: How often it has been admitted.
                      type: integer
                    queuedAt:
                      description: When it last came back to the queue.
                      type: string
                    admittedAt:
                      description: When this attempt was admitted.
                      type: string
                    startedAt:
                      description: When the clocks of this attempt started.
                      type: string
                    shortSince:
                      description: Since when it has had too few pods, after enough.
                      type: string
                    failingSince:
                      description: Since when it has had a failed pod.
                      type: string
                    stuckSince:
                      description: Since when a pod set has been unable to start.
                      type: string
                    doneSince:
                      description: Since when only pods of jobs that have ended are left.
                      type: string
                    stage:
                      description: "Where pods start in stages: how many have come due, and when."
                      type: object
                      required:
                        - pods
                        - since
                      properties:
                        pods:
                          type: integer
                        since:
                          type: string
                    cutShort:
                      description: Pods that were interrupted, exited with 0, and have not been replaced.
                      type: array
                      items:
                        type: object
                        required:
                          - pod
                          - place
                          - createdAt
                        properties:
                          pod:
                            type: string
                          place:
                            type: string
                          createdAt:
                            type: string
                    removingSince:
                      description: Since when its items have been on their way out.
                      type: string
                    finishedAt:
                      description: When it finished.
                      type: string
                    retries:
                      description: How many retries it has used.
                      type: integer
                    ranSeconds:
                      description: What earlier attempts have used of its run-time limit.
                      type: number
                    earlierAttempts:
                      description: The latest ten that were followed by another try, earliest first.
                      type: array
                      items:
                        type: object
                        required:
                          - endedAt
                          - reason
                          - message
                        properties:
                          number:
                            type: integer
                          failures:
                            description: The container that failed first, and perhaps one that did much later.
                            type: array
                            items:
                              type: object
                              required:
                                - pod
                                - container
                                - time
                              properties:
                                pod:
                                  type: string
                                  description: The pod's name.
                                container:
                                  type: string
                                  description: The container's name.
                                node:
                                  description: The pod's node.
                                  type: string
                                exitCode:
                                  description: Absent while it runs, and if it never started.
                                  type: integer
                                reason:
                                  description: The kubelet's word, such as OOMKilled, Error or Evicted.
                                  type: string
                                time:
                                  type: string
                                  description: When it ended, or was about to be stopped.
                          trouble:
                            description: What is wrong with its pods, or ended the attempt. `obstacle` or the ending has the sentence.
                            type: object
                            required:
                              - reason
                            properties:
                              reason:
                                type: string
                                description: "The cause in one word: NodeNotReady, ImagePullBackOff, SecretNotFound, ConfigMapNotFound, ClaimNotFound, ContainerNotStarted, PodLost, Unschedulable, OOMKilled, CrashLoopBackOff, ContainerFailed, NoPods."
                              pods:
                                description: How many of the pods that count as running do no work.
                                type: integer
                          member:
                            description: On a hub, the member that ran it.
                            type: string
                          copyUid:
                            description: The copy there, which has its logs.
                            type: string
                          admittedAt:
                            type: string
                          checkpointedAt:
                            description: The latest checkpoint that this attempt has reported.
                            type: string
                          endedAt:
                            type: string
                          reason:
                            type: string
                            description: "Why it ended: ItemsCompleted, PodsFinished, InvalidItem, ItemRefused, ItemFailed, TasksFailed, ItemDeleted, OutcomeUnknown, Suspended, Requested, Unschedulable, ResourceQuota, Preempted, TooFewPods, PodsFailed, PodsLost, PodsNotStarted, NodeUnhealthy, JobStalled, TimeLimit, GapEnded, TakenOver, Restored, TurnedDown, MemberLost, CopyDeleted."
                          message:
                            type: string
                    inherited:
                      type: string
                      description: "The controller that started this attempt: MCADv1, MCADv2, AppWrapper."
                    retryAt:
                      description: When the pause after a failed attempt ends.
                      type: string
                    quota:
                      description: For each quota tree, the leaf that this attempt is charged to.
                      type: object
                      additionalProperties:
                        type: string
                    podPriority:
                      description: Its priority where it gives none itself. It follows the class until the wrapper is admitted.
                      type: object
                      required:
                        - value
                      properties:
                        className:
                          description: The highest PriorityClass that its pods name.
                          type: string
                        value:
                          type: integer
                          description: That class's value, or 0 without one.
                        predatesUpgrade:
                          description: It was queued by a release that ignored classes.
                          type: boolean
                    ageing:
                      description: The priority that it had gained by waiting, when admitted.
                      type: integer
                    overBudget:
                      description: It was admitted onto idle capacity past a spent budget. Until that is renewed or raised, any other job may preempt it.
                      type: boolean
                    priorityCap:
                      description: Its namespace's cap, where that lowers its priority.
                      type: integer
                    assignment:
                      type: object
                      description: Where this attempt was found to fit. Its pods prefer these nodes, unless they have preferences of their own. kube-scheduler may still bind them to others.
                      properties:
                        cluster:
                          description: On a hub, the member.
                          type: string
                        flavors:
                          description: The flavor that the pods of each template must keep to, by the value of their label `mcad.dev/pod-set`. Empty for the nodes that have none.
                          type: object
                          additionalProperties:
                            type: string
                        domains:
                          description: By the same, the node labels that a required topology has fixed.
                          type: object
                          additionalProperties:
                            type: object
                            additionalProperties:
                              type: string
                        devices:
                          description: By the same, the resources that its claimed devices count as. Its pods tolerate `NoSchedule` taints with these keys, as they do for what they request.
                          type: object
                          additionalProperties:
                            type: array
                            items:
                              type: string
                        newNodes:
                          description: How many nodes an autoscaler is to add for it. `podSets` does not list those.
                          type: integer
                        provisionedBy:
                          description: The ProvisioningRequest that has granted them.
                          type: string
                        podSets:
                          description: The nodes for each pod set that has pods. Absent when only quota counts, or beyond 2,000 nodes.
                          type: array
                          items:
                            type: object
                            required:
                              - nodes
                            properties:
                              nodes:
                                type: array
                                description: How many of its pods each node was found to fit.
                                items:
                                  type: object
                                  required:
                                    - name
                                    - pods
                                  properties:
                                    name:
                                      type: string
                                    pods:
                                      type: integer
                                    fills:
                                      description: No further such pod would fit, so its pods go here first.
                                      type: boolean
                    elastic:
                      type: object
                      required:
                        - sets
                      description: The sizes of the elastic pod sets of this attempt. Each is recorded before it is acted on.
                      properties:
                        sets:
                          type: array
                          description: One for each elastic pod set.
                          items:
                            type: object
                            required:
                              - id
                              - pods
                              - min
                              - max
                            properties:
                              id:
                                type: string
                                description: The value of its pods' label `mcad.dev/pod-set`.
                              pods:
                                type: integer
                                description: How many pods it may run now.
                              min:
                                type: integer
                                description: The fewest that it can work with.
                              max:
                                type: integer
                                description: Its size as written.
                              from:
                                description: The size that its object may still have, until that is changed.
                                type: integer
                              leaving:
                                description: The pods that the latest shrink counted on to go.
                                type: array
                                items:
                                  type: string
                        change:
                          description: The latest change of size.
                          type: object
                          required:
                            - reason
                            - message
                            - time
                          properties:
                            reason:
                              type: string
                              description: "What happened: Grown, Shrunk."
                            message:
                              type: string
                              description: The same in words.
                            time:
                              type: string
                              description: When it was decided.
                            by:
                              description: The UID of the wrapper that it shrank for.
                              type: string
                        setbacks:
                          description: How often in a row it shrank soon after it grew. Each time doubles the pause before it grows again.
                          type: integer
                        limit:
                          description: Why it is not larger. It is rewritten when the cause changes.
                          type: string
                        refusal:
                          description: Why its object cannot be resized. This attempt keeps its size.
                          type: string
                    devices:
                      type: array
                      description: The devices that its pods claim through Dynamic Resource Allocation, by the resource that they count as. A claim that another job pays for is left out. Each device in the current generation of a node's ResourceSlices is one unit of that node's capacity. A container's request for that resource needs a device plugin, or a class with that extendedResourceName. A ResourceQuota counts claims under `CLASS.deviceclass.resource.k8s.io/devices` and `count/resourceclaims.resource.k8s.io`, and the queue also holds their devices to `requests.RESOURCE`.
                      items:
                        type: object
                        required:
                          - podSet
                        properties:
                          podSet:
                            type: integer
                            description: Its position among the pod sets of all items, from 0.
                          each:
                            description: What each of its pods claims.
                            type: object
                            additionalProperties:
                              type: string
                          shared:
                            description: What its pods claim together, through a ResourceClaim.
                            type: object
                            additionalProperties:
                              type: string
                    runtimes:
                      type: array
                      description: The TrainingRuntime or ClusterTrainingRuntime that gives each TrainJob its pods. It follows the cluster while the job waits, and is fixed from admission. A TrainJob's `trainer.numNodes`, `trainer.resourcesPerNode` and `runtimePatches` apply on top. mcad labels and places its pods through an entry in `runtimePatches`, which needs a Kubeflow Trainer later than 2.2.0.
                      items:
                        type: object
                        required:
                          - item
                          - spec
                        properties:
                          item:
                            type: integer
                            description: The TrainJob's position, from 0.
                          spec:
                            type: object
                            description: The runtime's spec, without commands and environments.
                            x-kubernetes-preserve-unknown-fields: true
                    backfill:
                      description: The conditions on which it started ahead of a reservation or a booking.
                      type: object
                      properties:
                        avoidNodes:
                          description: The reserved or booked nodes that its pods may not use.
                          type: array
                          items:
                            type: string
                        avoidUntil:
                          description: When those bookings end. A later attempt may use their nodes.
                          type: string
                        bookedFrom:
                          description: It runs only on nodes that a roll-out holds and should need from then.
                          type: string
                        goneBy:
                          description: It may run on reserved or booked capacity, and must have ended by then.
                          type: string
                    timeLimitSeconds:
                      description: The run-time limit that it was admitted with.
                      type: number
                    preemptionCount:
                      description: How often it was preempted.
                      type: integer
                    preemptions:
                      description: The latest ten times that it was preempted, earliest first.
                      type: array
                      items:
                        type: object
                        required:
                          - cause
                          - by
                          - priority
                          - message
                          - time
                        properties:
                          cause:
                            type: string
                            description: "What gave the other wrapper the right: Priority, Reclaim, FairShare, Budget, Move."
                          by:
                            type: string
                            description: The UID of the wrapper that preempted it.
                          owner:
                            description: For Reclaim, the quota node that took back what it had lent.
                            type: string
                          to:
                            type: object
                            required:
                              - podSets
                            description: For Move, what is kept for it until it starts again.
                            properties:
                              cluster:
                                description: On a hub, the member.
                                type: string
                              flavors:
                                description: As in `assignment`.
                                type: object
                                additionalProperties:
                                  type: string
                              podSets:
                                type: array
                                description: For each pod set, how many pods go to each node.
                                items:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                      - node
                                      - pods
                                    properties:
                                      node:
                                        type: string
                                      pods:
                                        type: integer
                          priority:
                            type: integer
                            description: This wrapper's own priority at that moment.
                          message:
                            type: string
                          time:
                            type: string
                    notice:
                      description: The latest notice that this attempt is to be stopped.
                      type: object
                      required:
                        - since
                        - until
                      properties:
                        since:
                          type: string
                        until:
                          type: string
                          description: When it is stopped, unless it answers.
                        eviction:
                          description: What is then carried out. Absent for a roll-out or a hub.
                          type: object
                          required:
                            - cause
                            - by
                            - priority
                            - message
                          properties:
                            cause:
                              type: string
                              description: "What gave the other wrapper the right: Priority, Reclaim, FairShare, Budget, Move."
                            by:
                              type: string
                              description: The UID of the wrapper that preempted it.
                            owner:
                              description: For Reclaim, the quota node that took back what it had lent.
                              type: string
                            to:
                              type: object
                              required:
                                - podSets
                              description: For Move, what is kept for it until it starts again.
                              properties:
                                cluster:
                                  description: On a hub, the member.
                                  type: string
                                flavors:
                                  description: As in `assignment`.
                                  type: object
                                  additionalProperties:
                                    type: string
                                podSets:
                                  type: array
                                  description: For each pod set, how many pods go to each node.
                                  items:
                                    type: array
                                    items:
                                      type: object
                                      required:
                                        - node
                                        - pods
                                      properties:
                                        node:
                                          type: string
                                        pods:
                                          type: integer
                            priority:
                              type: integer
                              description: This wrapper's own priority at that moment.
                            message:
                              type: string
                        outcome:
                          type: string
                          description: "How it ended, with `Expired` for any stop without an answer: Answered, Expired, Withdrawn."
                    checkpointedAt:
                      description: The latest checkpoint that this attempt has reported.
                      type: string
                    items:
                      description: The objects of this attempt, recorded before they are created.
                      type: array
                      items:
                        type: object
                        required:
                          - apiVersion
                          - kind
                          - name
                        properties:
                          apiVersion:
                            type: string
                          kind:
                            type: string
                          name:
                            type: string
                          uid:
                            type: string
                          outcome:
                            type: string
                            description: "How the item ended: Succeeded, Failed, Deleted, Unknown."
                          message:
                            type: string
                          atWork:
                            description: "Only read: the outcome beside it is not final."
                            type: boolean
                          accepted:
                            description: Its completionstatus counts this failure as done.
                            type: boolean
                          spent:
                            description: For each pod template, how many of the pods that it ran at once it will not make again. They are not charged.
                            type: array
                            items:
                              type: integer
                          gone:
                            description: It was deleted after it had reached its outcome.
                            type: boolean
                          unowned:
                            description: Another controller made it with no owner, so it is never deleted.
                            type: boolean
                    claims:
                      description: The PersistentVolumeClaims that it owns, and that go with it.
                      type: array
                      items:
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            type: string
                          shared:
                            description: Another wrapper has it too, so it outlasts this one.
                            type: boolean
                          nodeSelectorTerms:
                            description: The nodes that can reach the volume that it is bound to.
                            type: array
                            items:
                              type: object
                              properties:
                                matchExpressions:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                      - key
                                      - operator
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        type: array
                                        items:
                                          type: string
                                matchFields:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                      - key
                                      - operator
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        type: array
                                        items:
                                          type: string
                    dataOn:
                      description: On a hub, the member on which an earlier attempt left data.
                      type: object
                      required:
                        - member
                        - clusterId
                      properties:
                        member:
                          type: string
                        clusterId:
                          type: string
                    obstacle:
                      description: What keeps the next item from being created, or a pod from working.
                      type: string
                    placed:
                      description: Every pod of this attempt has had a node.
                      type: boolean
                    ready:
                      description: This attempt has had enough pods running.
                      type: boolean
                    disruption:
                      description: How the cluster took a pod that has not been replaced yet.
                      type: string
                    failures:
                      description: The container that failed first, and perhaps one that did much later.
                      type: array
                      items:
                        type: object
                        required:
                          - pod
                          - container
                          - time
                        properties:
                          pod:
                            type: string
                            description: The pod's name.
                          container:
                            type: string
                            description: The container's name.
                          node:
                            description: The pod's node.
                            type: string
                          exitCode:
                            description: Absent while it runs, and if it never started.
                            type: integer
                          reason:
                            description: The kubelet's word, such as OOMKilled, Error or Evicted.
                            type: string
                          time:
                            type: string
                            description: When it ended, or was about to be stopped.
                    trouble:
                      description: What is wrong with its pods, or ended the attempt. `obstacle` or the ending has the sentence.
                      type: object
                      required:
                        - reason
                      properties:
                        reason:
                          type: string
                          description: "The cause in one word: NodeNotReady, ImagePullBackOff, SecretNotFound, ConfigMapNotFound, ClaimNotFound, ContainerNotStarted, PodLost, Unschedulable, OOMKilled, CrashLoopBackOff, ContainerFailed, NoPods."
                        pods:
                          description: How many of the pods that count as running do no work.
                          type: integer
                    ending:
                      description: How this attempt ended.
                      type: object
                      required:
                        - result
                        - reason
                        - message
                      properties:
                        result:
                          type: string
                          description: "Where the attempt leads: Succeeded, Failed, Requeued."
                        reason:
                          type: string
                          description: "Why it ended: ItemsCompleted, PodsFinished, InvalidItem, ItemRefused, ItemFailed, TasksFailed, ItemDeleted, OutcomeUnknown, Suspended, Requested, Unschedulable, ResourceQuota, Preempted, TooFewPods, PodsFailed, PodsLost, PodsNotStarted, NodeUnhealthy, JobStalled, TimeLimit, GapEnded, TakenOver, Restored, TurnedDown, MemberLost, CopyDeleted."
                        message:
                          type: string
                    setback:
                      description: Why the cluster last turned down what the queue had admitted.
                      type: object
                      required:
                        - reason
                        - message
                        - time
                        - count
                      properties:
                        reason:
                          type: string
                          description: "Why the wrapper waits: InsufficientResources, Fragmentation, NoEligibleNode, NeverFits, ClaimUnresolved, RuntimeUnresolved, GroupIncomplete, ResourceQuota, QuotaExceeded, BudgetSpent, NoQuotaLeaf, QuotaTreeBroken, Preempting, Defragmenting, Moving, GuaranteedRunTime, Reserved, BehindReservation, ReservationLapsed, Booked, RetryPause, Unschedulable, WouldNotStart, DidNotStart, Suspended, PolicyMissing, PredatesPolicy, NoMember, AfterUnfinished, AfterFailed, AfterMissing, AfterCircle, AfterInvalid, ArrayLimit, ArrayInvalid."
                        message:
                          type: string
                        time:
                          type: string
                        count:
                          type: integer
                        generation:
                          type: integer
                        clusterDigest:
                          description: Stands for the state of the cluster at that moment.
                          type: string
                    won:
                      description: This attempt got its capacity by preemption or a reservation.
                      type: boolean
                    failedStart:
                      description: Why it could not use capacity that it had won. It evicts nobody until its items are edited, it is requeued, or an attempt starts well.
                      type: object
                      required:
                        - message
                        - count
                        - items
                      properties:
                        message:
                          type: string
                        count:
                          type: integer
                          description: How many attempts in a row have failed so.
                        items:
                          type: string
                          description: Stands for the items that it had.
                    afterMet:
                      description: The names in mcad.dev/after whose jobs have succeeded.
                      type: array
                      items:
                        type: string
                    array:
                      description: An array's progress.
                      type: object
                      required:
                        - tasks
                      properties:
                        tasks:
                          type: string
                          description: The indexes of all its tasks, as in 0-99.
                        atOnce:
                          description: How many may run at once.
                          type: integer
                        active:
                          description: The tasks that wait in the queue or run. No other may, as in 0-7,9.
                          type: string
                        running:
                          description: Those of them that are admitted, as in 0-7,9.
                          type: string
                        succeeded:
                          description: The tasks that have succeeded, as in 0-7,9.
                          type: string
                        failed:
                          description: The tasks that have failed or were deleted, as in 0-7,9.
                          type: string
                        next:
                          description: The task that has the array's place in the queue, as if it were submitted at that time. The others come after all other work of their priority.
                          type: object
                          required:
                            - index
                            - since
                          properties:
                            index:
                              type: integer
                            since:
                              type: string
                        causes:
                          description: Why the next task waits, and what is wrong with the first ten that have failed and the first ten that are in trouble.
                          type: array
                          items:
                            type: object
                            required:
                              - index
                              - message
                            properties:
                              index:
                                type: integer
                              reason:
                                type: string
                              message:
                                type: string
                    placement:
                      description: On a hub, where this attempt runs. It precedes the copy.
                      type: object
                      required:
                        - member
                        - clusterId
                        - id
                      properties:
                        member:
                          type: string
                          description: The name of its MemberCluster.
                        clusterId:
                          type: string
                          description: Which cluster that name stood for.
                        id:
                          type: string
                          description: Tells this copy from those of other attempts.
                        copyUid:
                          description: The UID of the copy there, which also labels its pods.
                          type: string
                        unknownSince:
                          description: The member is unreachable, and the rest is as last seen.
                          type: string
                        withdrawal:
                          type: string
                          description: "How far the taking back of the copy has come: Stopping, Stopped."
                    refusals:
                      description: The members that have lately been unable to start it.
                      type: array
                      items:
                        type: object
                        required:
                          - member
                          - message
                          - time
                          - count
                        properties:
                          member:
                            type: string
                          message:
                            type: string
                          time:
                            type: string
                          count:
                            type: integer
                    itemsDigest:
                      description: Stands for the items that could not be created.
                      type: string
                    provenItems:
                      description: Stands for the items that it has been deployed with.
                      type: string
                    requeueSeen:
                      description: The last value of mcad.dev/requeue that was acted on.
                      type: string
                    warnings:
                      description: Settings that are doubtful.
                      type: array
                      items:
                        type: string
                conditions:
                  type: array
                  description: Those of its API version.
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                      reason:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                      lastTransitionTime:
                        nullable: true
                        type: string
                      lastProbeTime:
                        nullable: true
                        type: string
                      lastUpdateMicroTime:
                        nullable: true
                        type: string
                      lastTransitionMicroTime:
                        nullable: true
                        type: string
                state:
                  type: string
                  description: "In v1beta1: Pending, Running, RunningHoldCompletion (done, but other pods still run), Completed or Failed. A wrapper of only bare Pods stays Running."
                queuejobstate:
                  type: string
                  description: In v1beta1, its latest condition.
                message:
                  type: string
                  description: Why it waits, or how it ended.
                canrun:
                  type: boolean
                  description: In v1beta1, whether it is admitted.
                isdispatched:
                  type: boolean
                  description: Written by other controllers, and not used.
                pending:
                  type: integer
                  description: How many of its pods are pending.
                  minimum: -2147483648
                  maximum: 2147483647
                running:
                  type: integer
                  description: How many of its pods are running.
                  minimum: -2147483648
                  maximum: 2147483647
                Succeeded:
                  type: integer
                  description: How many of its pods have succeeded.
                  minimum: -2147483648
                  maximum: 2147483647
                failed:
                  type: integer
                  description: How many of its pods have failed.
                  minimum: -2147483648
                  maximum: 2147483647
                template:
                  type: integer
                  description: Written by other controllers, and not used.
                  minimum: -2147483648
                  maximum: 2147483647
                systempriority:
                  type: number
                  description: Its priority, aged and capped.
                controllerfirsttimestamp:
                  nullable: true
                  description: When the controller first saw it.
                  type: string
                controllerfirstdispatchtimestamp:
                  nullable: true
                  description: When a pod first ran.
                  type: string
                pendingpodconditions:
                  type: array
                  description: Up to ten pods that cannot be scheduled.
                  items:
                    type: object
                    required:
                      - podname
                      - conditions
                    properties:
                      podname:
                        type: string
                      conditions:
                        type: array
                        items:
                          type: object
                          required:
                            - type
                            - status
                          properties:
                            type:
                              type: string
                            status:
                              type: string
                            reason:
                              type: string
                            message:
                              type: string
                            observedGeneration:
                              type: integer
                            lastTransitionTime:
                              nullable: true
                              type: string
                            lastProbeTime:
                              nullable: true
                              type: string
                            lastUpdateMicroTime:
                              nullable: true
                              type: string
                            lastTransitionMicroTime:
                              nullable: true
                              type: string
                totalcpu:
                  type: number
                  description: The millicores of its running pods.
                totalmemory:
                  type: number
                  description: The bytes of its running pods.
                totalgpu:
                  type: number
                  description: The nvidia.com/gpu of its running pods.
                requeueingTimeInSeconds:
                  type: integer
                  description: The present grace period.
                numberOfRequeueings:
                  type: integer
                  description: In v1beta1, the retries used.
                sender:
                  type: string
                  description: Written by other controllers, and not used.
                filterignore:
                  type: boolean
                  description: Written by other controllers, and not used.
                local:
                  type: boolean
                  description: Written by other controllers, and not used.
                step:
                  type: string
                  description: "In v1beta1: creating, created or deleting."
                restarts:
                  type: integer
                  description: The same as numberOfRequeueings.
                  minimum: -2147483648
                  maximum: 2147483647
                dispatchTimestamp:
                  nullable: true
                  description: In v1beta1, when it was admitted.
                  type: string
                requeueTimestamp:
                  nullable: true
                  description: In v1beta1, when it was last requeued.
                  type: string
                transitionCount:
                  type: integer
                  description: Written by other controllers, and not used.
                  minimum: -2147483648
                  maximum: 2147483647
                transitions:
                  type: array
                  description: Written by other controllers, and not used.
                  items:
                    type: object
                    properties:
                      time:
                        nullable: true
                        type: string
                      state:
                        type: string
                      step:
                        type: string
                      reason:
                        type: string
                      controller:
                        type: string
                phase:
                  type: string
                  description: "In v1beta2: Suspended (queued or on hold), Resuming, Running, Resetting (between attempts), Suspending, Succeeded, Failed or Terminating."
                resettingCount:
                  type: integer
                  description: In v1beta2, the retries used.
                  minimum: -2147483648
                  maximum: 2147483647
                componentStatus:
                  type: array
                  description: In v1beta2, the state of each component.
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      kind:
                        type: string
                      apiVersion:
                        type: string
                      podSets:
                        type: array
                        description: The true counts of its pods.
                        items:
                          type: object
                          required:
                            - path
                          properties:
                            path:
                              type: string
                              description: Where the pod template is, as in `template.spec.workers[0].template`. A path that is malformed, repeated or leads to none fails the wrapper.
                            replicas:
                              description: How many pods it makes.
                              type: integer
                              minimum: -2147483648
                              maximum: 2147483647
                            annotations:
                              description: Hints for Kueue.
                              type: object
                              additionalProperties:
                                type: string
                      conditions:
                        type: array
                        items:
                          type: object
                          required:
                            - type
                            - status
                          properties:
                            type:
                              type: string
                            status:
                              type: string
                            reason:
                              type: string
                            message:
                              type: string
                            observedGeneration:
                              type: integer
                            lastTransitionTime:
                              nullable: true
                              type: string
                            lastProbeTime:
                              nullable: true
                              type: string
                            lastUpdateMicroTime:
                              nullable: true
                              type: string
                            lastTransitionMicroTime:
                              nullable: true
                              type: string
    - name: v1beta2
      served: true
      storage: false
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Status
          type: string
          jsonPath: .status['state','phase']
        - name: Reason
          type: string
          jsonPath: .status.mcad['waiting','ending'].reason
        - name: Priority
          type: integer
          jsonPath: .status.systempriority
        - name: Running
          type: integer
          jsonPath: .status.running
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Member
          type: string
          jsonPath: .status.mcad.placement.member
          priority: 1
        - name: Message
          type: string
          jsonPath: .status.message
          priority: 1
      selectableFields:
        - jsonPath: .status.mcad.phase
        - jsonPath: .status.mcad.trouble.reason
        - jsonPath: .status.controllerfirsttimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          description: "A whole job: objects that are created together, once there is capacity for all their pods."
          x-kubernetes-validations:
            - rule: has(self.spec.resources) != has(self.spec.components)
              message: give exactly one of spec.resources (v1beta1) and spec.components (v1beta2)
            - rule: has(self.spec.managedBy) == has(oldSelf.spec.managedBy) && (!has(self.spec.managedBy) || self.spec.managedBy == oldSelf.spec.managedBy)
              message: spec.managedBy cannot change
            - rule: "!has(oldSelf.status) || (has(self.spec.resources) == has(oldSelf.spec.resources) && (!has(self.spec.resources) || (has(self.spec.resources.GenericItems) == has(oldSelf.spec.resources.GenericItems) && (!has(self.spec.resources.GenericItems) || self.spec.resources.GenericItems == oldSelf.spec.resources.GenericItems)))) || !(has(oldSelf.status) && has(oldSelf.status.mcad) && has(oldSelf.status.mcad.items))"
              message: "the items cannot change while they are deployed: delete the wrapper and submit it again, or, if it has not finished, set spec.suspend and wait until its items are gone"
            - rule: "!has(oldSelf.status) || (has(self.spec.components) == has(oldSelf.spec.components) && (!has(self.spec.components) || self.spec.components.map(c, c.template) == oldSelf.spec.components.map(c, c.template))) || !(has(oldSelf.status) && has(oldSelf.status.mcad) && has(oldSelf.status.mcad.items))"
              message: "the items cannot change while they are deployed: delete the wrapper and submit it again, or, if it has not finished, set spec.suspend and wait until its items are gone"
            - rule: "!has(oldSelf.status) || (has(self.spec.components) == has(oldSelf.spec.components) && (!has(self.spec.components) || self.spec.components.map(c, c.?podSets) == oldSelf.spec.components.map(c, c.?podSets))) || !(has(oldSelf.status) && has(oldSelf.status.mcad) && has(oldSelf.status.mcad.items))"
              message: "the items cannot change while they are deployed: delete the wrapper and submit it again, or, if it has not finished, set spec.suspend and wait until its items are gone"
            - rule: oldSelf.spec.?schedulingSpec.?dispatchDuration.?limit.orValue(0) <= 0 || (self.spec.?schedulingSpec.?dispatchDuration.?limit.orValue(0) > 0 && self.spec.?schedulingSpec.?dispatchDuration.?limit.orValue(0) <= oldSelf.spec.?schedulingSpec.?dispatchDuration.?limit.orValue(0)) || !(has(oldSelf.status) && has(oldSelf.status.mcad) && has(oldSelf.status.mcad.items) && oldSelf.status.mcad.phase in ['Creating', 'Running', 'Resetting'])
              message: "dispatchDuration.limit cannot be raised or removed after admission, since others are promised its resources by it: set spec.suspend, wait until its items are gone, and then change it"
          properties:
            spec:
              type: object
              properties:
                suspend:
                  description: Puts the job on hold. If it is running, its items are deleted, but for its volume claims. It keeps its position in the queue.
                  type: boolean
                priority:
                  description: Larger goes first. By default it is the value of the highest PriorityClass that its pods name, or else 0. It does not change the priority of its pods.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                priorityslope:
                  description: The priority that it gains for each second of waiting, counted from its creation, where the controller has --dynamic-priority.
                  x-kubernetes-preserve-unknown-fields: true
                resources:
                  description: The items of a v1beta1 wrapper. Give either this or components.
                  type: object
                  properties:
                    GenericItems:
                      description: The wrapped objects. They are created in this order. While they are deployed, neither they nor their pod sets can change. A field that an item's kind lacks fails the wrapper, unless it is null or repeats what the pod templates under it say. A Deployment, a StatefulSet and each role of a PyTorchJob make replicas pods. A Job makes parallelism, or completions if smaller, and a JobSet that × each job's replicas. A LeaderWorkerSet makes replicas × size. A RayCluster or RayJob makes the head with any autoscaler, the submitter, and for each group that is not suspended its replicas (0 by default, within minReplicas and maxReplicas) × numOfHosts. A kind that an admin adds makes each pod template × the replicas beside it.
                      maxItems: 100
                      type: array
                      items:
                        type: object
                        properties:
                          generictemplate:
                            type: object
                            description: A whole manifest. It is created in the wrapper's namespace.
                            x-kubernetes-embedded-resource: true
                            x-kubernetes-preserve-unknown-fields: true
                          custompodresources:
                            description: The item's demand, in place of what its pod templates say. Where the two differ, the wrapper gets a warning. Quota is charged the larger.
                            type: array
                            items:
                              type: object
                              required:
                                - replicas
                                - requests
                              properties:
                                replicas:
                                  type: integer
                                  description: How many pods of this size there are.
                                  minimum: 0
                                  maximum: 2147483647
                                requests:
                                  type: object
                                  description: What each pod requests.
                                  additionalProperties:
                                    x-kubernetes-preserve-unknown-fields: true
                                limits:
                                  description: Stands in for a request that is zero or absent.
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-preserve-unknown-fields: true
                          completionstatus:
                            description: Keywords, separated by commas. If any item has this, only such items decide when the wrapper is complete. A job is done when it ends, and another item once the type of a true condition begins with a keyword. Case does not matter. Such an item has failed if its condition Failed is True. With Complete,Failed a failure is not retried, and status.state is Completed though kubectl mcad shows the failure. A Job has succeeded when it is Complete or its success policy is met, a JobSet when Completed, a PyTorchJob when Succeeded, and a Pod when Succeeded and not interrupted. Each has failed when it says Failed. A RayJob has succeeded when it is Complete with the jobStatus SUCCEEDED, and has failed with any other end.
                            type: string
                          replicas:
                            description: Accepted for older clients, and not used.
                            type: integer
                            minimum: -2147483648
                            maximum: 2147483647
                          replica:
                            description: Accepted for older clients, and not used.
                            type: integer
                            minimum: -2147483648
                            maximum: 2147483647
                          minavailable:
                            description: Accepted for older clients, and not used.
                            type: integer
                            minimum: -2147483648
                            maximum: 2147483647
                          allocated:
                            description: Accepted for older clients, and not used.
                            type: integer
                            minimum: -2147483648
                            maximum: 2147483647
                          priority:
                            description: Accepted for older clients, and not used.
                            type: number
                          priorityslope:
                            description: Accepted for older clients, and not used.
                            x-kubernetes-preserve-unknown-fields: true
                          apiVersion:
                            description: Accepted for older clients, and not used.
                            type: string
                          kind:
                            description: Accepted for older clients, and not used.
                            type: string
                          metadata:
                            description: Accepted for older clients, and not used.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                    Items:
                      description: Accepted only when empty. Use GenericItems.
                      x-kubernetes-validations:
                        - rule: self.size() == 0
                          message: "resources.Items is accepted only when empty: move each entry to GenericItems, and rename its template to generictemplate"
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    apiVersion:
                      description: Accepted for older clients, and not used.
                      type: string
                    kind:
                      description: Accepted for older clients, and not used.
                      type: string
                    metadata:
                      description: Accepted for older clients, and not used.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                schedulingSpec:
                  description: Time limits, retries and the choice of clusters of a v1beta1 wrapper. v1beta2 uses annotations.
                  type: object
                  properties:
                    minAvailable:
                      description: How many pods must be running or have succeeded once the grace period has passed. From 1 up, a failed job is retried. With 0, the default, one pod must if requeuing.timeInSeconds is set. With -1 none must, and a failed job keeps its items and capacity until it is held, preempted or deleted.
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    requeuing:
                      description: Grace periods and retries.
                      type: object
                      properties:
                        timeInSeconds:
                          type: integer
                          description: "The first grace period: how long it may have too few pods. 300 by default. With neither this nor minAvailable, pods that never start get 5 or 30 minutes, and 6 hours once the attempt has run for an hour or a pod has succeeded. In either API version, pods that start in steps get a grace for each step: those of a JobSet with dependsOn or InOrder, an OrderedReady StatefulSet, a LeaderReady LeaderWorkerSet, and a RayJob."
                        initialTimeInSeconds:
                          type: integer
                          description: Written by early releases of MCAD. Leave it out.
                        maxTimeInSeconds:
                          type: integer
                          description: Caps the grace period. 0 for no cap.
                        growthType:
                          type: string
                          description: "How the grace period grows with each retry: exponential (the default) doubles it, linear adds the first one, and none keeps it."
                        numRequeuings:
                          type: integer
                          description: Written by early releases of MCAD. Leave it out.
                        maxNumRequeuings:
                          type: integer
                          description: How many retries it gets. 0, the default, is any number, and -1 is none.
                        forceDeletionTimeInSeconds:
                          type: integer
                          description: How long its pods get to terminate before they are force-deleted. 570 by default, and 0 for ever. After a preemption it is 10 minutes at most.
                        pauseTimeInSeconds:
                          type: integer
                          description: The pause before a retry. 90 by default.
                    dispatchDuration:
                      description: How long it runs.
                      type: object
                      properties:
                        limit:
                          type: integer
                          description: For how many seconds it may run, over all its attempts. After admission it can only be lowered. It lets the job start on reserved capacity, if it leaves 5 s to start, the pods' termination grace period, any debug hold and, on new nodes or with --admit-by=quota, --node-wait.
                        expected:
                          type: integer
                          description: For how many seconds it should run. It improves expected start times, and is not enforced.
                        overrun:
                          type: boolean
                          description: Accepted for older clients, and not used.
                    nodeSelector:
                      description: Accepted for older clients, and not used.
                      type: object
                      additionalProperties:
                        type: string
                    clusterScheduling:
                      description: On a hub, the members that it may run on.
                      type: object
                      properties:
                        clusters:
                          type: array
                          description: Only these members.
                          items:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                description: A MemberCluster's name.
                        clusterSelector:
                          type: object
                          description: Only members whose labels match.
                          properties:
                            matchLabels:
                              type: object
                              additionalProperties:
                                type: string
                            matchExpressions:
                              type: array
                              items:
                                type: object
                                required:
                                  - key
                                  - operator
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    type: array
                                    items:
                                      type: string
                    dispatchingWindow:
                      description: Accepted for older clients, and not used.
                      type: object
                      properties:
                        start:
                          type: object
                          properties:
                            minTimestamp:
                              nullable: true
                              type: string
                            desiredTimestamp:
                              nullable: true
                              type: string
                            maxTimestamp:
                              nullable: true
                              type: string
                        end:
                          type: object
                          properties:
                            minTimestamp:
                              nullable: true
                              type: string
                            desiredTimestamp:
                              nullable: true
                              type: string
                            maxTimestamp:
                              nullable: true
                              type: string
                service:
                  description: Accepted for older clients, and not used.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                selector:
                  description: Accepted for older clients, and not used.
                  type: object
                  properties:
                    matchLabels:
                      type: object
                      additionalProperties:
                        type: string
                    matchExpressions:
                      type: array
                      items:
                        type: object
                        required:
                          - key
                          - operator
                        properties:
                          key:
                            type: string
                          operator:
                            type: string
                          values:
                            type: array
                            items:
                              type: string
                components:
                  description: The items of a v1beta2 wrapper. Deleting an unfinished one fails the wrapper, except for a Secret or ConfigMap, which mcad does not watch. status.componentStatus lists their declared pod sets first.
                  maxItems: 100
                  type: array
                  items:
                    type: object
                    required:
                      - template
                    properties:
                      template:
                        type: object
                        description: A whole manifest. It is created in the wrapper's namespace.
                        x-kubernetes-embedded-resource: true
                        x-kubernetes-preserve-unknown-fields: true
                      annotations:
                        description: Stored, and not used.
                        type: object
                        additionalProperties:
                          type: string
                      podSets:
                        description: Where its pod templates are. Kinds that mcad knows need none, and a declaration that contradicts one fails the wrapper, or for a LeaderWorkerSet's count gives a warning. For other kinds, a larger replicas beside the template wins. A wrapper needs at least one pod set.
                        maxItems: 8
                        type: array
                        items:
                          type: object
                          required:
                            - path
                          properties:
                            path:
                              type: string
                              description: Where the pod template is, as in `template.spec.workers[0].template`. A path that is malformed, repeated or leads to none fails the wrapper.
                            replicas:
                              description: How many pods it makes.
                              type: integer
                              minimum: -2147483648
                              maximum: 2147483647
                            annotations:
                              description: Hints for Kueue.
                              type: object
                              additionalProperties:
                                type: string
                      podSetInfos:
                        description: Merged into the pod sets by position, as Kueue does. Writing it takes the right to update appwrappers/podsetinfos. A label, annotation or node selector that contradicts the template fails the wrapper.
                        type: array
                        items:
                          type: object
                          properties:
                            labels:
                              type: object
                              description: Added to the pods.
                              additionalProperties:
                                type: string
                            annotations:
                              type: object
                              description: Added to the pods.
                              additionalProperties:
                                type: string
                            nodeSelector:
                              type: object
                              description: Added to the pods' own.
                              additionalProperties:
                                type: string
                            tolerations:
                              type: array
                              description: Added to the pods' own.
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                            schedulingGates:
                              type: array
                              description: Added to the pods' own.
                              items:
                                type: object
                                required:
                                  - name
                                properties:
                                  name:
                                    type: string
                                    description: The name of the scheduling gate.
                managedBy:
                  description: Names another controller. mcad then leaves the wrapper alone, and counts its pods like any others. workload.codeflare.dev/appwrapper-controller means mcad.
                  type: string
                  maxLength: 253
            status:
              type: object
              properties:
                mcad:
                  type: object
                  required:
                    - phase
                  description: The controller's own record.
                  x-kubernetes-map-type: atomic
                  properties:
                    phase:
                      type: string
                      description: "Where the wrapper is in its life: Queued, Creating, Running, Resetting, Kept, Removing, Expanded, Finished."
                    waiting:
                      description: Why it has not started. This is rewritten only when the cause changes. It keeps BehindReservation while a reservation is ahead, and a lack of capacity when a quota fills too.
                      type: object
                      required:
                        - reason
                        - message
                      properties:
                        reason:
                          type: string
                          description: "Why the wrapper waits: InsufficientResources, Fragmentation, NoEligibleNode, NeverFits, ClaimUnresolved, RuntimeUnresolved, GroupIncomplete, ResourceQuota, QuotaExceeded, BudgetSpent, NoQuotaLeaf, QuotaTreeBroken, Preempting, Defragmenting, Moving, GuaranteedRunTime, Reserved, BehindReservation, ReservationLapsed, Booked, RetryPause, Unschedulable, WouldNotStart, DidNotStart, Suspended, PolicyMissing, PredatesPolicy, NoMember, AfterUnfinished, AfterFailed, AfterMissing, AfterCircle, AfterInvalid, ArrayLimit, ArrayInvalid."
                        message:
                          type: string
                        shortfalls:
                          description: The figures when this cause began. QueueStatus has current ones.
                          type: array
                          items:
                            type: object
                            required:
                              - resource
                              - needed
                              - available
                            properties:
                              resource:
                                type: string
                              needed:
                                type: string
                              available:
                                type: string
                        quota:
                          description: The ResourceQuota, or the node of `tree`, that is in the way.
                          type: string
                        tree:
                          description: The quota tree that is in the way.
                          type: string
                        flavor:
                          description: The flavor that the figures are about.
                          type: string
                        topology:
                          description: The node label whose value its pods must share. The figures are those of the best value.
                          type: string
                        ruledOut:
                          description: How many nodes each cause rules out.
                          type: object
                          additionalProperties:
                            type: integer
                        after:
                          description: The names in mcad.dev/after that the reason is about.
                          type: array
                          items:
                            type: string
                        heldBy:
                          description: Stands for each roll-out that holds some of those nodes.
                          type: array
                          items:
                            type: string
                        members:
                          description: On a hub, the reason for each member.
                          type: array
                          items:
                            type: object
                            required:
                              - name
                              - reason
                              - message
                            properties:
                              name:
                                type: string
                              reason:
                                type: string
                                description: "Why this member does not take it: InsufficientResources, Fragmentation, NoEligibleNode, NeverFits, ResourceQuota, QuotaExceeded, Booked, NotSelected, Cordoned, NotReady, NamespaceNotAllowed, NamespaceMissing, KindMissing, ClaimUnresolved, NameTaken, DataElsewhere, RemovedWithData, TurnedDown."
                              message:
                                type: string
                        member:
                          description: On a hub, where it would not start.
                          type: string
                        bookings:
                          type: array
                          description: The first three bookings that keep it off some nodes.
                          items:
                            type: object
                            required:
                              - name
                              - start
                              - end
                            properties:
                              name:
                                type: string
                                description: That of the Booking.
                              start:
                                type: string
                              end:
                                type: string
                        reservation:
                          description: The capacity that is reserved for it, or was.
                          type: object
                          properties:
                            cluster:
                              description: On a hub, the member that has the reserved nodes.
                              type: string
                            since:
                              description: When the reservation was made. Absent once it has lapsed.
                              type: string
                            nodes:
                              description: The reserved nodes.
                              type: array
                              items:
                                type: string
                            startBy:
                              description: When the work in its way must be gone. Absent if some of that has no time limit.
                              type: string
                            lacking:
                              description: The least that work with no time limit has kept from it.
                              type: number
                            progressAt:
                              description: When `lacking` last fell.
                              type: string
                            lapses:
                              description: How often it has lapsed.
                              type: integer
                            lapsedAt:
                              description: When it last did.
                              type: string
                            lapsedBehind:
                              type: string
                              description: "What was in its way then: OverdueWork, NoTimeLimit, EndlessWork."
                        unreserved:
                          type: string
                          description: "Why it has no reservation though its turn has come: UnmanagedWork, NodesUnavailable, NodesBooked."
                    checked:
                      description: The digest of the items that an admission policy has passed.
                      type: object
                      required:
                        - policySince
                        - items
                      properties:
                        policySince:
                          type: string
                        items:
                          type: string
                    trace:
                      type: object
                      description: Who submitted it, and who has steered it.
                      properties:
                        submitter:
                          description: The Kubernetes user who submitted it, if that was checked.
                          type: string
                        entries:
                          description: Earliest first.
                          type: array
                          items:
                            type: object
                            required:
                              - time
                              - action
                            properties:
                              time:
                                type: string
                                description: When, by its writer's clock.
                              action:
                                type: string
                                description: "What was done: hold, release, priority, requeue."
                              priority:
                                description: The priority that was asked for.
                                type: integer
                              user:
                                description: The Kubernetes user, as the admission policy checked it. Absent for a change made with another tool, whose time is when the controller saw it.
                                type: string
                              onBehalfOf:
                                description: Whom that user says it acted for, as the portal's account names a Backstage user.
                                type: string
                              earlier:
                                description: How many earlier such actions are no longer listed.
                                type: integer
                        lastLine:
                          description: The last line of `mcad.dev/trace` that has been recorded.
                          type: string
                        held:
                          description: Whether it was last seen on hold.
                          type: boolean
                        priority:
                          description: The priority last seen.
                          type: integer
                        requeue:
                          description: The `mcad.dev/requeue` last seen.
                          type: string
                    attempts:
                      description: How often it has been admitted.
                      type: integer
                    queuedAt:
                      description: When it last came back to the queue.
                      type: string
                    admittedAt:
                      description: When this attempt was admitted.
                      type: string
                    startedAt:
                      description: When the clocks of this attempt started.
                      type: string
                    shortSince:
                      description: Since when it has had too few pods, after enough.
                      type: string
                    failingSince:
                      description: Since when it has had a failed pod.
                      type: string
                    stuckSince:
                      description: Since when a pod set has been unable to start.
                      type: string
                    doneSince:
                      description: Since when only pods of jobs that have ended are left.
                      type: string
                    stage:
                      description: "Where pods start in stages: how many have come due, and when."
                      type: object
                      required:
                        - pods
                        - since
                      properties:
                        pods:
                          type: integer
                        since:
                          type: string
                    cutShort:
                      description: Pods that were interrupted, exited with 0, and have not been replaced.
                      type: array
                      items:
                        type: object
                        required:
                          - pod
                          - place
                          - createdAt
                        properties:
                          pod:
                            type: string
                          place:
                            type: string
                          createdAt:
                            type: string
                    removingSince:
                      description: Since when its items have been on their way out.
                      type: string
                    finishedAt:
                      description: When it finished.
                      type: string
                    retries:
                      description: How many retries it has used.
                      type: integer
                    ranSeconds:
                      description: What earlier attempts have used of its run-time limit.
                      type: number
                    earlierAttempts:
                      description: The latest ten that were followed by another try, earliest first.
                      type: array
                      items:
                        type: object
                        required:
                          - endedAt
                          - reason
                          - message
                        properties:
                          number:
                            type: integer
                          failures:
                            description: The container that failed first, and perhaps one that did much later.
                            type: array
                            items:
                              type: object
                              required:
                                - pod
                                - container
                                - time
                              properties:
                                pod:
                                  type: string
                                  description: The pod's name.
                                container:
                                  type: string
                                  description: The container's name.
                                node:
                                  description: The pod's node.
                                  type: string
                                exitCode:
                                  description: Absent while it runs, and if it never started.
                                  type: integer
                                reason:
                                  description: The kubelet's word, such as OOMKilled, Error or Evicted.
                                  type: string
                                time:
                                  type: string
                                  description: When it ended, or was about to be stopped.
                          trouble:
                            description: What is wrong with its pods, or ended the attempt. `obstacle` or the ending has the sentence.
                            type: object
                            required:
                              - reason
                            properties:
                              reason:
                                type: string
                                description: "The cause in one word: NodeNotReady, ImagePullBackOff, SecretNotFound, ConfigMapNotFound, ClaimNotFound, ContainerNotStarted, PodLost, Unschedulable, OOMKilled, CrashLoopBackOff, ContainerFailed, NoPods."
                              pods:
                                description: How many of the pods that count as running do no work.
                                type: integer
                          member:
                            description: On a hub, the member that ran it.
                            type: string
                          copyUid:
                            description: The copy there, which has its logs.
                            type: string
                          admittedAt:
                            type: string
                          checkpointedAt:
                            description: The latest checkpoint that this attempt has reported.
                            type: string
                          endedAt:
                            type: string
                          reason:
                            type: string
                            description: "Why it ended: ItemsCompleted, PodsFinished, InvalidItem, ItemRefused, ItemFailed, TasksFailed, ItemDeleted, OutcomeUnknown, Suspended, Requested, Unschedulable, ResourceQuota, Preempted, TooFewPods, PodsFailed, PodsLost, PodsNotStarted, NodeUnhealthy, JobStalled, TimeLimit, GapEnded, TakenOver, Restored, TurnedDown, MemberLost, CopyDeleted."
                          message:
                            type: string
                    inherited:
                      type: string
                      description: "The controller that started this attempt: MCADv1, MCADv2, AppWrapper."
                    retryAt:
                      description: When the pause after a failed attempt ends.
                      type: string
                    quota:
                      description: For each quota tree, the leaf that this attempt is charged to.
                      type: object
                      additionalProperties:
                        type: string
                    podPriority:
                      description: Its priority where it gives none itself. It follows the class until the wrapper is admitted.
                      type: object
                      required:
                        - value
                      properties:
                        className:
                          description: The highest PriorityClass that its pods name.
                          type: string
                        value:
                          type: integer
                          description: That class's value, or 0 without one.
                        predatesUpgrade:
                          description: It was queued by a release that ignored classes.
                          type: boolean
                    ageing:
                      description: The priority that it had gained by waiting, when admitted.
                      type: integer
                    overBudget:
                      description: It was admitted onto idle capacity past a spent budget. Until that is renewed or raised, any other job may preempt it.
                      type: boolean
                    priorityCap:
                      description: Its namespace's cap, where that lowers its priority.
                      type: integer
                    assignment:
                      type: object
                      description: Where this attempt was found to fit. Its pods prefer these nodes, unless they have preferences of their own. kube-scheduler may still bind them to others.
                      properties:
                        cluster:
                          description: On a hub, the member.
                          type: string
                        flavors:
                          description: The flavor that the pods of each template must keep to, by the value of their label `mcad.dev/pod-set`. Empty for the nodes that have none.
                          type: object
                          additionalProperties:
                            type: string
                        domains:
                          description: By the same, the node labels that a required topology has fixed.
                          type: object
                          additionalProperties:
                            type: object
                            additionalProperties:
                              type: string
                        devices:
                          description: By the same, the resources that its claimed devices count as. Its pods tolerate `NoSchedule` taints with these keys, as they do for what they request.
                          type: object
                          additionalProperties:
                            type: array
                            items:
                              type: string
                        newNodes:
                          description: How many nodes an autoscaler is to add for it. `podSets` does not list those.
                          type: integer
                        provisionedBy:
                          description: The ProvisioningRequest that has granted them.
                          type: string
                        podSets:
                          description: The nodes for each pod set that has pods. Absent when only quota counts, or beyond 2,000 nodes.
                          type: array
                          items:
                            type: object
                            required:
                              - nodes
                            properties:
                              nodes:
                                type: array
                                description: How many of its pods each node was found to fit.
                                items:
                                  type: object
                                  required:
                                    - name
                                    - pods
                                  properties:
                                    name:
                                      type: string
                                    pods:
                                      type: integer
                                    fills:
                                      description: No further such pod would fit, so its pods go here first.
                                      type: boolean
                    elastic:
                      type: object
                      required:
                        - sets
                      description: The sizes of the elastic pod sets of this attempt. Each is recorded before it is acted on.
                      properties:
                        sets:
                          type: array
                          description: One for each elastic pod set.
                          items:
                            type: object
                            required:
                              - id
                              - pods
                              - min
                              - max
                            properties:
                              id:
                                type: string
                                description: The value of its pods' label `mcad.dev/pod-set`.
                              pods:
                                type: integer
                                description: How many pods it may run now.
                              min:
                                type: integer
                                description: The fewest that it can work with.
                              max:
                                type: integer
                                description: Its size as written.
                              from:
                                description: The size that its object may still have, until that is changed.
                                type: integer
                              leaving:
                                description: The pods that the latest shrink counted on to go.
                                type: array
                                items:
                                  type: string
                        change:
                          description: The latest change of size.
                          type: object
                          required:
                            - reason
                            - message
                            - time
                          properties:
                            reason:
                              type: string
                              description: "What happened: Grown, Shrunk."
                            message:
                              type: string
                              description: The same in words.
                            time:
                              type: string
                              description: When it was decided.
                            by:
                              description: The UID of the wrapper that it shrank for.
                              type: string
                        setbacks:
                          description: How often in a row it shrank soon after it grew. Each time doubles the pause before it grows again.
                          type: integer
                        limit:
                          description: Why it is not larger. It is rewritten when the cause changes.
                          type: string
                        refusal:
                          description: Why its object cannot be resized. This attempt keeps its size.
                          type: string
                    devices:
                      type: array
                      description: The devices that its pods claim through Dynamic Resource Allocation, by the resource that they count as. A claim that another job pays for is left out. Each device in the current generation of a node's ResourceSlices is one unit of that node's capacity. A container's request for that resource needs a device plugin, or a class with that extendedResourceName. A ResourceQuota counts claims under `CLASS.deviceclass.resource.k8s.io/devices` and `count/resourceclaims.resource.k8s.io`, and the queue also holds their devices to `requests.RESOURCE`.
                      items:
                        type: object
                        required:
                          - podSet
                        properties:
                          podSet:
                            type: integer
                            description: Its position among the pod sets of all items, from 0.
                          each:
                            description: What each of its pods claims.
                            type: object
                            additionalProperties:
                              type: string
                          shared:
                            description: What its pods claim together, through a ResourceClaim.
                            type: object
                            additionalProperties:
                              type: string
                    runtimes:
                      type: array
                      description: The TrainingRuntime or ClusterTrainingRuntime that gives each TrainJob its pods. It follows the cluster while the job waits, and is fixed from admission. A TrainJob's `trainer.numNodes`, `trainer.resourcesPerNode` and `runtimePatches` apply on top. mcad labels and places its pods through an entry in `runtimePatches`, which needs a Kubeflow Trainer later than 2.2.0.
                      items:
                        type: object
                        required:
                          - item
                          - spec
                        properties:
                          item:
                            type: integer
                            description: The TrainJob's position, from 0.
                          spec:
                            type: object
                            description: The runtime's spec, without commands and environments.
                            x-kubernetes-preserve-unknown-fields: true
                    backfill:
                      description: The conditions on which it started ahead of a reservation or a booking.
                      type: object
                      properties:
                        avoidNodes:
                          description: The reserved or booked nodes that its pods may not use.
                          type: array
                          items:
                            type: string
                        avoidUntil:
                          description: When those bookings end. A later attempt may use their nodes.
                          type: string
                        bookedFrom:
                          description: It runs only on nodes that a roll-out holds and should need from then.
                          type: string
                        goneBy:
                          description: It may run on reserved or booked capacity, and must have ended by then.
                          type: string
                    timeLimitSeconds:
                      description: The run-time limit that it was admitted with.
                      type: number
                    preemptionCount:
                      description: How often it was preempted.
                      type: integer
                    preemptions:
                      description: The latest ten times that it was preempted, earliest first.
                      type: array
                      items:
                        type: object
                        required:
                          - cause
                          - by
                          - priority
                          - message
                          - time
                        properties:
                          cause:
                            type: string
                            description: "What gave the other wrapper the right: Priority, Reclaim, FairShare, Budget, Move."
                          by:
                            type: string
                            description: The UID of the wrapper that preempted it.
                          owner:
                            description: For Reclaim, the quota node that took back what it had lent.
                            type: string
                          to:
                            type: object
                            required:
                              - podSets
                            description: For Move, what is kept for it until it starts again.
                            properties:
                              cluster:
                                description: On a hub, the member.
                                type: string
                              flavors:
                                description: As in `assignment`.
                                type: object
                                additionalProperties:
                                  type: string
                              podSets:
                                type: array
                                description: For each pod set, how many pods go to each node.
                                items:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                      - node
                                      - pods
                                    properties:
                                      node:
                                        type: string
                                      pods:
                                        type: integer
                          priority:
                            type: integer
                            description: This wrapper's own priority at that moment.
                          message:
                            type: string
                          time:
                            type: string
                    notice:
                      description: The latest notice that this attempt is to be stopped.
                      type: object
                      required:
                        - since
                        - until
                      properties:
                        since:
                          type: string
                        until:
                          type: string
                          description: When it is stopped, unless it answers.
                        eviction:
                          description: What is then carried out. Absent for a roll-out or a hub.
                          type: object
                          required:
                            - cause
                            - by
                            - priority
                            - message
                          properties:
                            cause:
                              type: string
                              description: "What gave the other wrapper the right: Priority, Reclaim, FairShare, Budget, Move."
                            by:
                              type: string
                              description: The UID of the wrapper that preempted it.
                            owner:
                              description: For Reclaim, the quota node that took back what it had lent.
                              type: string
                            to:
                              type: object
                              required:
                                - podSets
                              description: For Move, what is kept for it until it starts again.
                              properties:
                                cluster:
                                  description: On a hub, the member.
                                  type: string
                                flavors:
                                  description: As in `assignment`.
                                  type: object
                                  additionalProperties:
                                    type: string
                                podSets:
                                  type: array
                                  description: For each pod set, how many pods go to each node.
                                  items:
                                    type: array
                                    items:
                                      type: object
                                      required:
                                        - node
                                        - pods
                                      properties:
                                        node:
                                          type: string
                                        pods:
                                          type: integer
                            priority:
                              type: integer
                              description: This wrapper's own priority at that moment.
                            message:
                              type: string
                        outcome:
                          type: string
                          description: "How it ended, with `Expired` for any stop without an answer: Answered, Expired, Withdrawn."
                    checkpointedAt:
                      description: The latest checkpoint that this attempt has reported.
                      type: string
                    items:
                      description: The objects of this attempt, recorded before they are created.
                      type: array
                      items:
                        type: object
                        required:
                          - apiVersion
                          - kind
                          - name
                        properties:
                          apiVersion:
                            type: string
                          kind:
                            type: string
                          name:
                            type: string
                          uid:
                            type: string
                          outcome:
                            type: string
                            description: "How the item ended: Succeeded, Failed, Deleted, Unknown."
                          message:
                            type: string
                          atWork:
                            description: "Only read: the outcome beside it is not final."
                            type: boolean
                          accepted:
                            description: Its completionstatus counts this failure as done.
                            type: boolean
                          spent:
                            description: For each pod template, how many of the pods that it ran at once it will not make again. They are not charged.
                            type: array
                            items:
                              type: integer
                          gone:
                            description: It was deleted after it had reached its outcome.
                            type: boolean
                          unowned:
                            description: Another controller made it with no owner, so it is never deleted.
                            type: boolean
                    claims:
                      description: The PersistentVolumeClaims that it owns, and that go with it.
                      type: array
                      items:
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            type: string
                          shared:
                            description: Another wrapper has it too, so it outlasts this one.
                            type: boolean
                          nodeSelectorTerms:
                            description: The nodes that can reach the volume that it is bound to.
                            type: array
                            items:
                              type: object
                              properties:
                                matchExpressions:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                      - key
                                      - operator
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        type: array
                                        items:
                                          type: string
                                matchFields:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                      - key
                                      - operator
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        type: array
                                        items:
                                          type: string
                    dataOn:
                      description: On a hub, the member on which an earlier attempt left data.
                      type: object
                      required:
                        - member
                        - clusterId
                      properties:
                        member:
                          type: string
                        clusterId:
                          type: string
                    obstacle:
                      description: What keeps the next item from being created, or a pod from working.
                      type: string
                    placed:
                      description: Every pod of this attempt has had a node.
                      type: boolean
                    ready:
                      description: This attempt has had enough pods running.
                      type: boolean
                    disruption:
                      description: How the cluster took a pod that has not been replaced yet.
                      type: string
                    failures:
                      description: The container that failed first, and perhaps one that did much later.
                      type: array
                      items:
                        type: object
                        required:
                          - pod
                          - container
                          - time
                        properties:
                          pod:
                            type: string
                            description: The pod's name.
                          container:
                            type: string
                            description: The container's name.
                          node:
                            description: The pod's node.
                            type: string
                          exitCode:
                            description: Absent while it runs, and if it never started.
                            type: integer
                          reason:
                            description: The kubelet's word, such as OOMKilled, Error or Evicted.
                            type: string
                          time:
                            type: string
                            description: When it ended, or was about to be stopped.
                    trouble:
                      description: What is wrong with its pods, or ended the attempt. `obstacle` or the ending has the sentence.
                      type: object
                      required:
                        - reason
                      properties:
                        reason:
                          type: string
                          description: "The cause in one word: NodeNotReady, ImagePullBackOff, SecretNotFound, ConfigMapNotFound, ClaimNotFound, ContainerNotStarted, PodLost, Unschedulable, OOMKilled, CrashLoopBackOff, ContainerFailed, NoPods."
                        pods:
                          description: How many of the pods that count as running do no work.
                          type: integer
                    ending:
                      description: How this attempt ended.
                      type: object
                      required:
                        - result
                        - reason
                        - message
                      properties:
                        result:
                          type: string
                          description: "Where the attempt leads: Succeeded, Failed, Requeued."
                        reason:
                          type: string
                          description: "Why it ended: ItemsCompleted, PodsFinished, InvalidItem, ItemRefused, ItemFailed, TasksFailed, ItemDeleted, OutcomeUnknown, Suspended, Requested, Unschedulable, ResourceQuota, Preempted, TooFewPods, PodsFailed, PodsLost, PodsNotStarted, NodeUnhealthy, JobStalled, TimeLimit, GapEnded, TakenOver, Restored, TurnedDown, MemberLost, CopyDeleted."
                        message:
                          type: string
                    setback:
                      description: Why the cluster last turned down what the queue had admitted.
                      type: object
                      required:
                        - reason
                        - message
                        - time
                        - count
                      properties:
                        reason:
                          type: string
                          description: "Why the wrapper waits: InsufficientResources, Fragmentation, NoEligibleNode, NeverFits, ClaimUnresolved, RuntimeUnresolved, GroupIncomplete, ResourceQuota, QuotaExceeded, BudgetSpent, NoQuotaLeaf, QuotaTreeBroken, Preempting, Defragmenting, Moving, GuaranteedRunTime, Reserved, BehindReservation, ReservationLapsed, Booked, RetryPause, Unschedulable, WouldNotStart, DidNotStart, Suspended, PolicyMissing, PredatesPolicy, NoMember, AfterUnfinished, AfterFailed, AfterMissing, AfterCircle, AfterInvalid, ArrayLimit, ArrayInvalid."
                        message:
                          type: string
                        time:
                          type: string
                        count:
                          type: integer
                        generation:
                          type: integer
                        clusterDigest:
                          description: Stands for the state of the cluster at that moment.
                          type: string
                    won:
                      description: This attempt got its capacity by preemption or a reservation.
                      type: boolean
                    failedStart:
                      description: Why it could not use capacity that it had won. It evicts nobody until its items are edited, it is requeued, or an attempt starts well.
                      type: object
                      required:
                        - message
                        - count
                        - items
                      properties:
                        message:
                          type: string
                        count:
                          type: integer
                          description: How many attempts in a row have failed so.
                        items:
                          type: string
                          description: Stands for the items that it had.
                    afterMet:
                      description: The names in mcad.dev/after whose jobs have succeeded.
                      type: array
                      items:
                        type: string
                    array:
                      description: An array's progress.
                      type: object
                      required:
                        - tasks
                      properties:
                        tasks:
                          type: string
                          description: The indexes of all its tasks, as in 0-99.
                        atOnce:
                          description: How many may run at once.
                          type: integer
                        active:
                          description: The tasks that wait in the queue or run. No other may, as in 0-7,9.
                          type: string
                        running:
                          description: Those of them that are admitted, as in 0-7,9.
                          type: string
                        succeeded:
                          description: The tasks that have succeeded, as in 0-7,9.
                          type: string
                        failed:
                          description: The tasks that have failed or were deleted, as in 0-7,9.
                          type: string
                        next:
                          description: The task that has the array's place in the queue, as if it were submitted at that time. The others come after all other work of their priority.
                          type: object
                          required:
                            - index
                            - since
                          properties:
                            index:
                              type: integer
                            since:
                              type: string
                        causes:
                          description: Why the next task waits, and what is wrong with the first ten that have failed and the first ten that are in trouble.
                          type: array
                          items:
                            type: object
                            required:
                              - index
                              - message
                            properties:
                              index:
                                type: integer
                              reason:
                                type: string
                              message:
                                type: string
                    placement:
                      description: On a hub, where this attempt runs. It precedes the copy.
                      type: object
                      required:
                        - member
                        - clusterId
                        - id
                      properties:
                        member:
                          type: string
                          description: The name of its MemberCluster.
                        clusterId:
                          type: string
                          description: Which cluster that name stood for.
                        id:
                          type: string
                          description: Tells this copy from those of other attempts.
                        copyUid:
                          description: The UID of the copy there, which also labels its pods.
                          type: string
                        unknownSince:
                          description: The member is unreachable, and the rest is as last seen.
                          type: string
                        withdrawal:
                          type: string
                          description: "How far the taking back of the copy has come: Stopping, Stopped."
                    refusals:
                      description: The members that have lately been unable to start it.
                      type: array
                      items:
                        type: object
                        required:
                          - member
                          - message
                          - time
                          - count
                        properties:
                          member:
                            type: string
                          message:
                            type: string
                          time:
                            type: string
                          count:
                            type: integer
                    itemsDigest:
                      description: Stands for the items that could not be created.
                      type: string
                    provenItems:
                      description: Stands for the items that it has been deployed with.
                      type: string
                    requeueSeen:
                      description: The last value of mcad.dev/requeue that was acted on.
                      type: string
                    warnings:
                      description: Settings that are doubtful.
                      type: array
                      items:
                        type: string
                conditions:
                  type: array
                  description: Those of its API version.
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                      reason:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                      lastTransitionTime:
                        nullable: true
                        type: string
                      lastProbeTime:
                        nullable: true
                        type: string
                      lastUpdateMicroTime:
                        nullable: true
                        type: string
                      lastTransitionMicroTime:
                        nullable: true
                        type: string
                state:
                  type: string
                  description: "In v1beta1: Pending, Running, RunningHoldCompletion (done, but other pods still run), Completed or Failed. A wrapper of only bare Pods stays Running."
                queuejobstate:
                  type: string
                  description: In v1beta1, its latest condition.
                message:
                  type: string
                  description: Why it waits, or how it ended.
                canrun:
                  type: boolean
                  description: In v1beta1, whether it is admitted.
                isdispatched:
                  type: boolean
                  description: Written by other controllers, and not used.
                pending:
                  type: integer
                  description: How many of its pods are pending.
                  minimum: -2147483648
                  maximum: 2147483647
                running:
                  type: integer
                  description: How many of its pods are running.
                  minimum: -2147483648
                  maximum: 2147483647
                Succeeded:
                  type: integer
                  description: How many of its pods have succeeded.
                  minimum: -2147483648
                  maximum: 2147483647
                failed:
                  type: integer
                  description: How many of its pods have failed.
                  minimum: -2147483648
                  maximum: 2147483647
                template:
                  type: integer
                  description: Written by other controllers, and not used.
                  minimum: -2147483648
                  maximum: 2147483647
                systempriority:
                  type: number
                  description: Its priority, aged and capped.
                controllerfirsttimestamp:
                  nullable: true
                  description: When the controller first saw it.
                  type: string
                controllerfirstdispatchtimestamp:
                  nullable: true
                  description: When a pod first ran.
                  type: string
                pendingpodconditions:
                  type: array
                  description: Up to ten pods that cannot be scheduled.
                  items:
                    type: object
                    required:
                      - podname
                      - conditions
                    properties:
                      podname:
                        type: string
                      conditions:
                        type: array
                        items:
                          type: object
                          required:
                            - type
                            - status
                          properties:
                            type:
                              type: string
                            status:
                              type: string
                            reason:
                              type: string
                            message:
                              type: string
                            observedGeneration:
                              type: integer
                            lastTransitionTime:
                              nullable: true
                              type: string
                            lastProbeTime:
                              nullable: true
                              type: string
                            lastUpdateMicroTime:
                              nullable: true
                              type: string
                            lastTransitionMicroTime:
                              nullable: true
                              type: string
                totalcpu:
                  type: number
                  description: The millicores of its running pods.
                totalmemory:
                  type: number
                  description: The bytes of its running pods.
                totalgpu:
                  type: number
                  description: The nvidia.com/gpu of its running pods.
                requeueingTimeInSeconds:
                  type: integer
                  description: The present grace period.
                numberOfRequeueings:
                  type: integer
                  description: In v1beta1, the retries used.
                sender:
                  type: string
                  description: Written by other controllers, and not used.
                filterignore:
                  type: boolean
                  description: Written by other controllers, and not used.
                local:
                  type: boolean
                  description: Written by other controllers, and not used.
                step:
                  type: string
                  description: "In v1beta1: creating, created or deleting."
                restarts:
                  type: integer
                  description: The same as numberOfRequeueings.
                  minimum: -2147483648
                  maximum: 2147483647
                dispatchTimestamp:
                  nullable: true
                  description: In v1beta1, when it was admitted.
                  type: string
                requeueTimestamp:
                  nullable: true
                  description: In v1beta1, when it was last requeued.
                  type: string
                transitionCount:
                  type: integer
                  description: Written by other controllers, and not used.
                  minimum: -2147483648
                  maximum: 2147483647
                transitions:
                  type: array
                  description: Written by other controllers, and not used.
                  items:
                    type: object
                    properties:
                      time:
                        nullable: true
                        type: string
                      state:
                        type: string
                      step:
                        type: string
                      reason:
                        type: string
                      controller:
                        type: string
                phase:
                  type: string
                  description: "In v1beta2: Suspended (queued or on hold), Resuming, Running, Resetting (between attempts), Suspending, Succeeded, Failed or Terminating."
                resettingCount:
                  type: integer
                  description: In v1beta2, the retries used.
                  minimum: -2147483648
                  maximum: 2147483647
                componentStatus:
                  type: array
                  description: In v1beta2, the state of each component.
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      kind:
                        type: string
                      apiVersion:
                        type: string
                      podSets:
                        type: array
                        description: The true counts of its pods.
                        items:
                          type: object
                          required:
                            - path
                          properties:
                            path:
                              type: string
                              description: Where the pod template is, as in `template.spec.workers[0].template`. A path that is malformed, repeated or leads to none fails the wrapper.
                            replicas:
                              description: How many pods it makes.
                              type: integer
                              minimum: -2147483648
                              maximum: 2147483647
                            annotations:
                              description: Hints for Kueue.
                              type: object
                              additionalProperties:
                                type: string
                      conditions:
                        type: array
                        items:
                          type: object
                          required:
                            - type
                            - status
                          properties:
                            type:
                              type: string
                            status:
                              type: string
                            reason:
                              type: string
                            message:
                              type: string
                            observedGeneration:
                              type: integer
                            lastTransitionTime:
                              nullable: true
                              type: string
                            lastProbeTime:
                              nullable: true
                              type: string
                            lastUpdateMicroTime:
                              nullable: true
                              type: string
                            lastTransitionMicroTime:
                              nullable: true
                              type: string
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: quotasubtrees.quota.codeflare.dev
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: quota.codeflare.dev
  scope: Namespaced
  names:
    kind: QuotaSubtree
    listKind: QuotaSubtreeList
    plural: quotasubtrees
    singular: quotasubtree
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Tree
          type: string
          jsonPath: .metadata.labels.tree
        - name: Parent
          type: string
          jsonPath: .spec.parent
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Budget
          type: string
          jsonPath: .status.conditions[?(@.type=="WithinBudget")].reason
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: Nodes of the quota tree that the label `tree` names. It counts only in the namespaces of --quota-namespaces.
          properties:
            spec:
              type: object
              properties:
                parent:
                  description: The node that the children hang from. Without it, the child is the root.
                  type: string
                parentNamespace:
                  description: Accepted for older clients, and not used.
                  type: string
                children:
                  description: The nodes that this object defines.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        description: The name of the node, unique within its tree.
                      quotas:
                        description: The node's share.
                        type: object
                        properties:
                          requests:
                            description: The node's quota. Of a resource that only other nodes of the tree name, it has none.
                            type: object
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                          flavors:
                            description: "Its quota of each flavor, as `H100: {nvidia.com/gpu: 8}`. A job counts against this and against `requests`. With no figure in `requests` for a resource that the tree limits there, the node's total is the sum of its flavors, and it has none of the tree's other flavors. Otherwise, of a flavor that only other nodes name, it has what its siblings leave of its parent's, up to its `requests`. A root that names none has its `requests`, or else the sum of the nodes below. A flavor that no node names counts only against `requests`."
                            type: object
                            additionalProperties:
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                          hardLimit:
                            description: Jobs below this node never use more than `requests` and `flavors`. Without it, they may borrow. The root is always hard.
                            type: boolean
                          disabled:
                            description: Accepted for older clients, and not used.
                            type: boolean
                      weight:
                        description: Its fair share against its siblings, 1 by default. Among those that would borrow, the one with the least recent use for its weight goes first.
                        type: integer
                        minimum: 1
                        maximum: 1000000
                      budget:
                        type: object
                        required:
                          - hours
                          - per
                        description: The hours that jobs at or below this node may use in each period. Running jobs finish when they are spent, so use can pass them. The namespaces that are bound below it, or have used it, get an Event at 80% and when it is spent.
                        properties:
                          hours:
                            type: object
                            description: "By resource, as `nvidia.com/gpu: 2000`. `cpu` is in core-hours and `memory` in GiB-hours. Hours that are left do not carry over."
                            additionalProperties:
                              type: number
                              minimum: 0
                          per:
                            type: string
                            enum:
                              - Week
                              - Month
                            description: It is renewed at 00:00 UTC, on Monday or on the first of the month.
                          whenSpent:
                            description: What new jobs do that ask for a spent resource. With `Wait`, the default, they wait for the renewal. With `RunOnIdle` they go after all other jobs, reserve nothing and evict nobody, and with preemption on they give way to any other job.
                            type: string
                            enum:
                              - Wait
                              - RunOnIdle
                      namespaces:
                        description: "Binds a leaf: wrappers in these namespaces are charged to it without a label, and no others may name it."
                        type: array
                        items:
                          type: string
                      namespace:
                        description: Accepted for older clients, and not used.
                        type: string
                      path:
                        description: Accepted for older clients, and not used.
                        type: string
            status:
              type: object
              properties:
                totalAllocation:
                  type: object
                  description: The sum over the children.
                  properties:
                    name:
                      type: string
                    namespace:
                      type: string
                    path:
                      type: string
                      description: From the root, with slashes.
                    allocated:
                      type: object
                      description: What is charged to it. `RESOURCE@FLAVOR` is the part that is of one flavor.
                      properties:
                        requests:
                          type: object
                          additionalProperties:
                            type: string
                    borrowed:
                      type: object
                      description: What it uses beyond its quota.
                      additionalProperties:
                        type: string
                    budget:
                      type: object
                      required:
                        - hours
                        - state
                        - renewsAt
                      description: How far its budget has got in this period. `QueueStatus` has the hours used.
                      properties:
                        hours:
                          type: object
                          description: "By resource, as `nvidia.com/gpu: 2000`. `cpu` is in core-hours and `memory` in GiB-hours. Hours that are left do not carry over."
                          additionalProperties:
                            type: number
                            minimum: 0
                        state:
                          type: string
                          enum:
                            - Within
                            - Low
                            - Spent
                          description: It is `Low` from 80% of any of its hours.
                        renewsAt:
                          type: string
                          description: When the next period begins.
                children:
                  type: array
                  description: The use of each child.
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      namespace:
                        type: string
                      path:
                        type: string
                        description: From the root, with slashes.
                      allocated:
                        type: object
                        description: What is charged to it. `RESOURCE@FLAVOR` is the part that is of one flavor.
                        properties:
                          requests:
                            type: object
                            additionalProperties:
                              type: string
                      borrowed:
                        type: object
                        description: What it uses beyond its quota.
                        additionalProperties:
                          type: string
                      budget:
                        type: object
                        required:
                          - hours
                          - state
                          - renewsAt
                        description: How far its budget has got in this period. `QueueStatus` has the hours used.
                        properties:
                          hours:
                            type: object
                            description: "By resource, as `nvidia.com/gpu: 2000`. `cpu` is in core-hours and `memory` in GiB-hours. Hours that are left do not carry over."
                            additionalProperties:
                              type: number
                              minimum: 0
                          state:
                            type: string
                            enum:
                              - Within
                              - Low
                              - Spent
                            description: It is `Low` from 80% of any of its hours.
                          renewsAt:
                            type: string
                            description: When the next period begins.
                conditions:
                  type: array
                  description: "`Ready`, or why it is not in force. With budgets also `WithinBudget`, whose reason is `Within`, `Low` or `Spent`."
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                      reason:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                      lastTransitionTime:
                        type: string
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: flavors.mcad.dev
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: mcad.dev
  scope: Cluster
  names:
    kind: Flavor
    listKind: FlavorList
    plural: flavors
    singular: flavor
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Node labels
          type: string
          jsonPath: .spec.nodeLabels
        - name: Max nodes
          type: integer
          jsonPath: .spec.autoscaled.maxNodes
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          description: "A pool of nodes, such as spot or reserved ones, that jobs and quotas can name. GPU types need no such object: each value of the node label of --flavor-label is a flavor already. Every signed-in user may read Flavors. `kubectl mcad status` shows the capacity and use of each."
          properties:
            spec:
              type: object
              required:
                - nodeLabels
              properties:
                nodeLabels:
                  type: object
                  minProperties: 1
                  maxProperties: 8
                  description: "A node with all these labels is of this flavor, and no longer of its GPU product. Of two Flavors that match a node, that with more labels takes it, and then the first by name. Name all Flavors by the same label keys: each one with two or more keys of its own multiplies the terms in the affinity of every GPU pod."
                  additionalProperties:
                    type: string
                    pattern: ^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$
                tolerations:
                  description: Added to the pods that are given this flavor.
                  maxItems: 16
                  type: array
                  items:
                    type: object
                    required:
                      - key
                    x-kubernetes-validations:
                      - rule: "!has(self.value) || self.value == '' || !has(self.operator) || self.operator != 'Exists'"
                        message: the operator Exists takes no value
                    properties:
                      key:
                        type: string
                        minLength: 1
                        maxLength: 317
                        description: The taint's key.
                      operator:
                        description: "`Equal`, unless it says `Exists`."
                        type: string
                        enum:
                          - Equal
                          - Exists
                      value:
                        description: The taint's value.
                        type: string
                        maxLength: 63
                        pattern: ^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$
                      effect:
                        description: Without it, any.
                        type: string
                        enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                autoscaled:
                  description: An autoscaler adds nodes to this pool when pods wait for them. Jobs are fitted to the nodes that it could add, after all others. Those have only the labels named here, so a job cannot select them, or require a topology, by any other.
                  type: object
                  required:
                    - maxNodes
                    - node
                  properties:
                    maxNodes:
                      type: integer
                      description: The most nodes that the pool can have.
                      minimum: 0
                      maximum: 5000
                    provisioningClass:
                      description: Where the cluster serves ProvisioningRequest, a job of several pods gets all its new nodes or none, by a request of this class. By default `best-effort-atomic-scale-up.autoscaling.x-k8s.io`. With `''`, no request is made. A retry that keeps its capacity makes no new request.
                      type: string
                      maxLength: 253
                    node:
                      type: object
                      required:
                        - allocatable
                      description: What a new node will be like.
                      properties:
                        allocatable:
                          type: object
                          description: What it can give to pods, as in `status.allocatable` of a Node.
                          additionalProperties:
                            x-kubernetes-preserve-unknown-fields: true
                        labels:
                          description: Those that it has besides `nodeLabels`.
                          type: object
                          additionalProperties:
                            type: string
                            pattern: ^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$
                        taints:
                          description: Those that it keeps once it is ready.
                          type: array
                          items:
                            type: object
                            required:
                              - key
                              - effect
                            properties:
                              key:
                                type: string
                                minLength: 1
                                description: Its key.
                              value:
                                description: Its value.
                                type: string
                              effect:
                                type: string
                                enum:
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                                description: Its effect.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: bookings.mcad.dev
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: mcad.dev
  scope: Cluster
  names:
    kind: Booking
    listKind: BookingList
    plural: bookings
    singular: booking
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Start
          type: string
          jsonPath: .spec.start
        - name: End
          type: string
          jsonPath: .spec.end
        - name: Nodes
          type: integer
          jsonPath: .status.nodes
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          description: Nodes that are set aside for a time. It binds only the jobs that the queue admits. The role mcad-admin may write one. Every signed-in user sees its name, times and leaves in `kubectl mcad bookings`.
          properties:
            spec:
              type: object
              required:
                - start
                - end
              x-kubernetes-validations:
                - rule: has(self.nodeSelector) != has(self.flavor)
                  message: it takes exactly one of nodeSelector and flavor
                - rule: has(self.flavor) == has(self.requests)
                  message: flavor and requests go together
                - rule: self.end > self.start
                  message: end must be after start
              properties:
                start:
                  type: string
                  format: date-time
                  description: Such as `2027-03-01T08:00:00Z`. From the moment it is made, a job is admitted to its nodes only if its time limit and its pods' grace period end by then. Jobs that were admitted before it was made are not stopped, and their later pods are not kept off its nodes.
                end:
                  type: string
                  format: date-time
                  description: From then on it has no effect. A job that was kept off its nodes may use them from its next attempt on.
                nodeSelector:
                  description: It has the nodes with all these labels, on a hub those of every member. Jobs are kept off them by name, and so not off a node that joins after their admission.
                  type: object
                  minProperties: 1
                  maxProperties: 8
                  additionalProperties:
                    type: string
                    pattern: ^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$
                flavor:
                  description: "In place of `nodeSelector`: the flavor that `requests` is of."
                  type: string
                  minLength: 1
                  maxLength: 253
                requests:
                  description: "Such as `nvidia.com/gpu: 16`. It gets the whole nodes that are clear soonest and have this much, and keeps them over restarts. A team gets another for each that is cordoned or fails."
                  type: object
                  minProperties: 1
                  maxProperties: 16
                  additionalProperties:
                    x-kubernetes-int-or-string: true
                    minimum: 1
                    pattern: ^[0.]*[1-9][0-9]*(\.[0-9]+)?([mkMGTPE]|[KMGTPE]i)?$
                for:
                  description: The quota leaves whose jobs may use the nodes, before and during its time, as `LEAF` or `TREE=LEAF`. Whoever may submit to such a leaf may use them. It raises no quota. With none it is for maintenance, and no job may.
                  maxItems: 64
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 253
            status:
              type: object
              required:
                - phase
              properties:
                phase:
                  type: string
                  description: "Where it is in its time: Upcoming, InForce, Ended."
                nodes:
                  description: How many it has.
                  type: integer
                chosenNodes:
                  description: Those that it has for `requests`.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      cluster:
                        type: string
                      name:
                        type: string
                inTheWay:
                  description: How many jobs that it is not for may be on them at its start.
                  type: integer
                jobsInTheWay:
                  description: The 20 of those that end last.
                  type: array
                  items:
                    type: object
                    required:
                      - namespace
                      - name
                    properties:
                      kind:
                        description: Absent for a wrapper.
                        type: string
                      namespace:
                        type: string
                      name:
                        type: string
                      endsBy:
                        description: Absent with no time limit of a week or less.
                        type: string
                conditions:
                  description: "`Ready` is true with the reason Clear. Otherwise the reason is its first problem: OtherQueue, UnknownFlavor, NoNodes, UnknownLeaf, Overbooked or WorkInTheWay. It still keeps jobs off the nodes that it has."
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                      reason:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                      lastTransitionTime:
                        type: string
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queuestatuses.mcad.dev
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: mcad.dev
  scope: Cluster
  names:
    kind: QueueStatus
    listKind: QueueStatusList
    plural: queuestatuses
    singular: queuestatus
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Waiting
          type: integer
          jsonPath: .status.waiting
        - name: Running
          type: integer
          jsonPath: .status.counts.Running
        - name: Open nodes
          type: integer
          jsonPath: .status.nodes.open
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: The controller's summary of capacity and of the queue. There is one, named default. Every signed-in user may read it, so it names no wrapper or node, and no namespace but the controller's. It is written at most every 2 s. Behind a long queue, its forecast can be a minute old.
          properties:
            status:
              type: object
              required:
                - capacity
                - used
                - nodes
                - taintedPools
                - shapes
                - counts
                - waiting
                - queue
              properties:
                capacity:
                  type: object
                  description: The sum of what the nodes can allocate.
                  additionalProperties:
                    type: string
                used:
                  type: object
                  description: What live pods request, and what is held for agents and for admitted pods that have no node yet.
                  additionalProperties:
                    type: string
                nodes:
                  type: object
                  required:
                    - open
                    - tainted
                    - cordoned
                    - notReady
                  description: "How many there are. `capacity` and `used` cover the open ones: ready, uncordoned and untainted."
                  properties:
                    open:
                      type: integer
                    tainted:
                      type: integer
                    cordoned:
                      type: integer
                    notReady:
                      type: integer
                    held:
                      description: By roll-outs.
                      type: integer
                taintedPools:
                  type: array
                  description: The same figures for each set of taints.
                  items:
                    type: object
                    required:
                      - taints
                      - nodes
                      - capacity
                      - used
                    properties:
                      taints:
                        type: array
                        description: As `key=value:Effect`. Only pods that tolerate them all get in.
                        items:
                          type: string
                      nodes:
                        type: integer
                      capacity:
                        type: object
                        description: The sum of what the nodes can allocate.
                        additionalProperties:
                          type: string
                      used:
                        type: object
                        description: What live pods request, and what is held for agents and for admitted pods that have no node yet.
                        additionalProperties:
                          type: string
                flavors:
                  description: "The same figures for each flavor, by name: the first 100."
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - nodes
                      - capacity
                      - used
                    properties:
                      name:
                        type: string
                      nodes:
                        type: integer
                        description: Those that are ready and uncordoned, tainted or not.
                      capacity:
                        type: object
                        description: The sum of what the nodes can allocate.
                        additionalProperties:
                          type: string
                      used:
                        type: object
                        description: What live pods request, and what is held for agents and for admitted pods that have no node yet.
                        additionalProperties:
                          type: string
                      maxNodes:
                        description: How many an autoscaler may bring it to.
                        type: integer
                      declared:
                        description: A Flavor object names it.
                        type: boolean
                      tolerations:
                        description: Those of that object.
                        type: array
                        items:
                          type: object
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            value:
                              type: string
                            effect:
                              type: string
                topologies:
                  description: For each flavor, and the four commonest labels of nodes with accelerators that have rack, block, zone, clique, nvlink or switch in their key.
                  type: array
                  items:
                    type: object
                    required:
                      - label
                      - largest
                      - mostFree
                    properties:
                      label:
                        type: string
                        description: The node label whose values are the domains.
                      flavor:
                        type: string
                      largest:
                        type: object
                        description: The most of each accelerator that one domain has.
                        additionalProperties:
                          type: string
                      mostFree:
                        type: object
                        description: The most that one has free.
                        additionalProperties:
                          type: string
                shapes:
                  type: array
                  description: "Ready, uncordoned nodes by size and flavor: the 50 commonest shapes."
                  items:
                    type: object
                    required:
                      - allocatable
                      - taints
                      - nodes
                      - free
                      - mostFree
                    properties:
                      planned:
                        description: "These do not exist yet: an autoscaled flavor could add them."
                        type: boolean
                      allocatable:
                        type: object
                        description: Of the smallest node of this shape.
                        additionalProperties:
                          type: string
                      agents:
                        description: The least that agents keep on one.
                        type: object
                        additionalProperties:
                          type: string
                      taints:
                        type: array
                        description: As `key=value:Effect`. Only pods that tolerate them all get in.
                        items:
                          type: string
                      flavor:
                        type: string
                      product:
                        description: Their value of the label `settings.flavorLabel`.
                        type: string
                      nodes:
                        type: integer
                      free:
                        type: object
                        additionalProperties:
                          type: string
                      mostFree:
                        type: object
                        description: The most of each that one node has free.
                        additionalProperties:
                          type: string
                members:
                  description: Only on a hub. The figures above then add up its ready members.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - state
                      - wrappers
                    properties:
                      name:
                        type: string
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                      state:
                        type: string
                        description: "Whether the hub can use it: Ready, Connecting, Unreachable, NoController, Invalid."
                      unreachableSince:
                        description: Since when the hub has not seen what goes on there. --move-after counts from here. A member that hangs is noticed after --member-timeout and 2 s more.
                        type: string
                      wrappers:
                        type: integer
                        description: How many of the hub's wrappers are at work there.
                      queueStatusUid:
                        description: By this, any user of the member can tell that it is this one.
                        type: string
                      cordoned:
                        description: Also while it is being removed.
                        type: boolean
                      limitsNamespaces:
                        description: It takes the work of only some namespaces.
                        type: boolean
                      room:
                        description: While the hub can see it.
                        type: object
                        required:
                          - capacity
                          - used
                          - nodes
                          - taintedPools
                          - shapes
                        properties:
                          capacity:
                            type: object
                            description: The sum of what the nodes can allocate.
                            additionalProperties:
                              type: string
                          used:
                            type: object
                            description: What live pods request, and what is held for agents and for admitted pods that have no node yet.
                            additionalProperties:
                              type: string
                          nodes:
                            type: object
                            required:
                              - open
                              - tainted
                              - cordoned
                              - notReady
                            description: "How many there are. `capacity` and `used` cover the open ones: ready, uncordoned and untainted."
                            properties:
                              open:
                                type: integer
                              tainted:
                                type: integer
                              cordoned:
                                type: integer
                              notReady:
                                type: integer
                              held:
                                description: By roll-outs.
                                type: integer
                          taintedPools:
                            type: array
                            description: The same figures for each set of taints.
                            items:
                              type: object
                              required:
                                - taints
                                - nodes
                                - capacity
                                - used
                              properties:
                                taints:
                                  type: array
                                  description: As `key=value:Effect`. Only pods that tolerate them all get in.
                                  items:
                                    type: string
                                nodes:
                                  type: integer
                                capacity:
                                  type: object
                                  description: The sum of what the nodes can allocate.
                                  additionalProperties:
                                    type: string
                                used:
                                  type: object
                                  description: What live pods request, and what is held for agents and for admitted pods that have no node yet.
                                  additionalProperties:
                                    type: string
                          flavors:
                            description: "The same figures for each flavor, by name: the first 100."
                            type: array
                            items:
                              type: object
                              required:
                                - name
                                - nodes
                                - capacity
                                - used
                              properties:
                                name:
                                  type: string
                                nodes:
                                  type: integer
                                  description: Those that are ready and uncordoned, tainted or not.
                                capacity:
                                  type: object
                                  description: The sum of what the nodes can allocate.
                                  additionalProperties:
                                    type: string
                                used:
                                  type: object
                                  description: What live pods request, and what is held for agents and for admitted pods that have no node yet.
                                  additionalProperties:
                                    type: string
                                maxNodes:
                                  description: How many an autoscaler may bring it to.
                                  type: integer
                                declared:
                                  description: A Flavor object names it.
                                  type: boolean
                                tolerations:
                                  description: Those of that object.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      value:
                                        type: string
                                      effect:
                                        type: string
                          topologies:
                            description: For each flavor, and the four commonest labels of nodes with accelerators that have rack, block, zone, clique, nvlink or switch in their key.
                            type: array
                            items:
                              type: object
                              required:
                                - label
                                - largest
                                - mostFree
                              properties:
                                label:
                                  type: string
                                  description: The node label whose values are the domains.
                                flavor:
                                  type: string
                                largest:
                                  type: object
                                  description: The most of each accelerator that one domain has.
                                  additionalProperties:
                                    type: string
                                mostFree:
                                  type: object
                                  description: The most that one has free.
                                  additionalProperties:
                                    type: string
                          shapes:
                            type: array
                            description: "Ready, uncordoned nodes by size and flavor: the 50 commonest shapes."
                            items:
                              type: object
                              required:
                                - allocatable
                                - taints
                                - nodes
                                - free
                                - mostFree
                              properties:
                                planned:
                                  description: "These do not exist yet: an autoscaled flavor could add them."
                                  type: boolean
                                allocatable:
                                  type: object
                                  description: Of the smallest node of this shape.
                                  additionalProperties:
                                    type: string
                                agents:
                                  description: The least that agents keep on one.
                                  type: object
                                  additionalProperties:
                                    type: string
                                taints:
                                  type: array
                                  description: As `key=value:Effect`. Only pods that tolerate them all get in.
                                  items:
                                    type: string
                                flavor:
                                  type: string
                                product:
                                  description: Their value of the label `settings.flavorLabel`.
                                  type: string
                                nodes:
                                  type: integer
                                free:
                                  type: object
                                  additionalProperties:
                                    type: string
                                mostFree:
                                  type: object
                                  description: The most of each that one node has free.
                                  additionalProperties:
                                    type: string
                counts:
                  type: object
                  description: Wrappers and queued objects by state. An array counts as one.
                  additionalProperties:
                    type: integer
                waiting:
                  type: integer
                  description: How many wrappers are in the queue.
                queue:
                  type: array
                  description: The first 500 in the queue.
                  items:
                    type: object
                    required:
                      - uid
                      - position
                      - reason
                    properties:
                      uid:
                        type: string
                      position:
                        type: integer
                      firstSeen:
                        description: Among more than 500 jobs, its `controllerfirsttimestamp`, by which a field selector finds it.
                        type: string
                      listedWith:
                        description: Among more than 500 jobs, the `uid` that a list of the waiting jobs of its namespace begins with.
                        type: string
                      priority:
                        description: With its ageing, and under its cap.
                        type: integer
                      quota:
                        description: Its leaf in each quota tree.
                        type: object
                        additionalProperties:
                          type: string
                      asks:
                        description: What it asks of those leaves.
                        type: object
                        additionalProperties:
                          type: string
                      turns:
                        description: Where several take turns, a number for its namespace and one for its submitter. The later their last start, the higher; below 0 for none. Empty for a job that takes no turns.
                        type: array
                        items:
                          type: integer
                      reason:
                        type: string
                        description: "Why the wrapper waits: InsufficientResources, Fragmentation, NoEligibleNode, NeverFits, ClaimUnresolved, RuntimeUnresolved, GroupIncomplete, ResourceQuota, QuotaExceeded, BudgetSpent, NoQuotaLeaf, QuotaTreeBroken, Preempting, Defragmenting, Moving, GuaranteedRunTime, Reserved, BehindReservation, ReservationLapsed, Booked, RetryPause, Unschedulable, WouldNotStart, DidNotStart, Suspended, PolicyMissing, PredatesPolicy, NoMember, AfterUnfinished, AfterFailed, AfterMissing, AfterCircle, AfterInvalid, ArrayLimit, ArrayInvalid."
                      behind:
                        description: "With `BehindReservation`: the `uid` of the reservation in its way."
                        type: string
                      message:
                        description: With current figures, where it names nothing private.
                        type: string
                      estimate:
                        type: object
                        description: When it starts, if nothing else is submitted.
                        properties:
                          startsAt:
                            type: string
                          endsAt:
                            type: string
                            description: If its own run time is known.
                          basis:
                            type: array
                            description: "What is known of the work that ends before it starts. A job's run time is the first of these that it has. Expected: its expected duration, until that is past. Limit: what is left of its time limit. History: the median, and then the longest, of the latest 20 succeeded wrappers with the same pods, of its namespace or else at least three of any. Leaving: the grace period of terminating pods, and a minute more. After that, its end is unknown. Booking: the end of one."
                            items:
                              type: string
                              description: One of Limit, Expected, History, Leaving, Booking.
                          maybeSooner:
                            type: boolean
                            description: Work with no known end was taken to run on.
                          unknown:
                            type: string
                            description: "Why no start time is known: NoRunTimes, OpenEnded, Overrun, NotByWaiting, TooFar, TooLarge, OtherQueue, NotSubmitted, NotQueued, Pending."
                forecast:
                  type: object
                  description: What the queue expects as a whole.
                  properties:
                    unknown:
                      type: string
                      description: "Why no start time is known: NoRunTimes, OpenEnded, Overrun, NotByWaiting, TooFar, TooLarge, OtherQueue, NotSubmitted, NotQueued, Pending."
                    running:
                      description: The 200 admitted wrappers that should end first.
                      type: array
                      items:
                        type: object
                        required:
                          - uid
                          - startedAt
                          - endsAt
                          - basis
                        properties:
                          uid:
                            type: string
                          startedAt:
                            type: string
                          endsAt:
                            type: string
                          basis:
                            type: string
                            description: One of Limit, Expected, History, Leaving, Booking.
                    openings:
                      description: When the queue will leave more capacity for a new job than before. `RESOURCE@FLAVOR` is the part that is of one flavor.
                      type: array
                      items:
                        type: object
                        required:
                          - at
                          - free
                          - mostFree
                          - basis
                        properties:
                          at:
                            type: string
                          free:
                            type: object
                            additionalProperties:
                              type: string
                          mostFree:
                            type: object
                            description: The most of each on one node.
                            additionalProperties:
                              type: string
                          basis:
                            type: array
                            items:
                              type: string
                              description: One of Limit, Expected, History, Leaving, Booking.
                reservation:
                  description: The capacity that is reserved for a job that has waited long.
                  type: object
                  required:
                    - uid
                    - since
                    - nodes
                    - held
                  properties:
                    uid:
                      type: string
                      description: The wrapper that has the reservation.
                    since:
                      type: string
                    cluster:
                      description: On a hub, the member that has the reserved nodes.
                      type: string
                    flavors:
                      description: Those that its pods will get.
                      type: array
                      items:
                        type: string
                    nodes:
                      type: integer
                      description: How many are held, wholly or in part.
                    held:
                      type: object
                      description: What its pods request.
                      additionalProperties:
                        type: string
                    idle:
                      description: The part of that which is free now. `used` does not count it.
                      type: object
                      additionalProperties:
                        type: string
                    startBy:
                      description: When the work in its way must be gone. Absent if some of that has no time limit.
                      type: string
                    gapUntil:
                      description: A job that surely ends by then may use the reserved capacity.
                      type: string
                    lapsesAt:
                      description: "Without `startBy`: when it lapses, if it makes no progress."
                      type: string
                otherReservations:
                  description: Those after it, each on another flavor, domain or member.
                  type: array
                  items:
                    type: object
                    required:
                      - uid
                      - since
                      - nodes
                      - held
                    properties:
                      uid:
                        type: string
                        description: The wrapper that has the reservation.
                      since:
                        type: string
                      cluster:
                        description: On a hub, the member that has the reserved nodes.
                        type: string
                      flavors:
                        description: Those that its pods will get.
                        type: array
                        items:
                          type: string
                      nodes:
                        type: integer
                        description: How many are held, wholly or in part.
                      held:
                        type: object
                        description: What its pods request.
                        additionalProperties:
                          type: string
                      idle:
                        description: The part of that which is free now. `used` does not count it.
                        type: object
                        additionalProperties:
                          type: string
                      startBy:
                        description: When the work in its way must be gone. Absent if some of that has no time limit.
                        type: string
                      gapUntil:
                        description: A job that surely ends by then may use the reserved capacity.
                        type: string
                      lapsesAt:
                        description: "Without `startBy`: when it lapses, if it makes no progress."
                        type: string
                bookings:
                  description: The first 50 bookings that have not ended, by their starts.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - start
                      - end
                      - nodes
                      - capacity
                    properties:
                      name:
                        type: string
                        description: That of the Booking.
                      start:
                        type: string
                      end:
                        type: string
                      for:
                        description: Its quota leaves.
                        type: array
                        items:
                          type: string
                      nodes:
                        type: integer
                        description: How many it has.
                      capacity:
                        type: object
                        description: The accelerators of those, or else their CPUs.
                        additionalProperties:
                          type: string
                      inTheWay:
                        description: How many other jobs may be on them at its start.
                        type: integer
                      reason:
                        type: string
                        description: "What is wrong with it: OtherQueue, UnknownFlavor, NoNodes, UnknownLeaf, Overbooked, WorkInTheWay."
                      message:
                        type: string
                      ranks:
                        description: For each of `shapes`, which of its nodes are booked, as in `0-3,7`. The freest is 0. Absent on a hub.
                        type: array
                        items:
                          type: string
                holds:
                  description: "The nodes that roll-outs hold: the first 10 groups, by `start`."
                  type: array
                  items:
                    type: object
                    required:
                      - nodes
                      - capacity
                    properties:
                      start:
                        description: Jobs that are gone by then may still start. Absent when none may.
                        type: string
                      nodes:
                        type: integer
                        description: How many it has.
                      capacity:
                        type: object
                        description: The accelerators of those, or else their CPUs.
                        additionalProperties:
                          type: string
                held:
                  description: Capacity and quota that admitted wrappers hold with no pod on it, for the 50 that were admitted earliest.
                  type: array
                  items:
                    type: object
                    required:
                      - uid
                      - admittedAt
                      - requests
                      - reason
                    properties:
                      uid:
                        type: string
                        description: The wrapper that holds it.
                      admittedAt:
                        type: string
                      requests:
                        type: object
                        description: What the pods that are not on it would request.
                        additionalProperties:
                          type: string
                      reason:
                        type: string
                        description: "Why no pod is on it: NotCreated, NotScheduled, Replacing, LaterStage, ScaledDown, Overdeclared, Retrying, Debugging."
                quotas:
                  description: The quota trees. Without any, quota is off.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - resources
                      - nodes
                    properties:
                      name:
                        type: string
                      resources:
                        type: array
                        description: Others are unlimited. `RESOURCE@FLAVOR` is the part that is of one flavor.
                        items:
                          type: string
                      nodes:
                        type: array
                        description: "Each before its children: the first 1,000."
                        items:
                          type: object
                          required:
                            - name
                            - quota
                            - used
                            - admitted
                            - waiting
                          properties:
                            name:
                              type: string
                            parent:
                              type: string
                            quota:
                              type: object
                              additionalProperties:
                                type: string
                            used:
                              type: object
                              additionalProperties:
                                type: string
                            unqueued:
                              description: The part of `used` that is of pods which the queue did not admit, in namespaces with the label `mcad.dev/managed`.
                              type: object
                              additionalProperties:
                                type: string
                            hard:
                              description: The root always is.
                              type: boolean
                            bound:
                              description: Only its namespaces may use it.
                              type: boolean
                            budget:
                              description: Its budget, and how much of that is used.
                              type: object
                              required:
                                - hours
                                - per
                                - used
                                - renewsAt
                              properties:
                                hours:
                                  type: object
                                  description: "By resource, as `nvidia.com/gpu: 2000`. `cpu` is in core-hours and `memory` in GiB-hours. Hours that are left do not carry over."
                                  additionalProperties:
                                    type: number
                                    minimum: 0
                                per:
                                  type: string
                                  enum:
                                    - Week
                                    - Month
                                  description: It is renewed at 00:00 UTC, on Monday or on the first of the month.
                                whenSpent:
                                  description: What new jobs do that ask for a spent resource. With `Wait`, the default, they wait for the renewal. With `RunOnIdle` they go after all other jobs, reserve nothing and evict nobody, and with preemption on they give way to any other job.
                                  type: string
                                  enum:
                                    - Wait
                                    - RunOnIdle
                                used:
                                  type: object
                                  description: In this period. While jobs run, it is up to a minute old.
                                  additionalProperties:
                                    type: number
                                    minimum: 0
                                renewsAt:
                                  type: string
                                  description: When the next period begins.
                            weight:
                              description: Absent where it is 1.
                              type: integer
                            recentUse:
                              description: "For fair share: its fading `hours` at the time `since`, from when it has had `used`. An hour is that of a GPU, or of 10,000 cores or 40,000 GiB, as far as the tree limits those."
                              type: object
                              required:
                                - hours
                                - since
                              properties:
                                hours:
                                  type: number
                                since:
                                  type: string
                            admitted:
                              type: integer
                              description: How many wrappers are charged to it.
                            waiting:
                              type: integer
                              description: How many wrappers wait to be.
                      halfLifeSeconds:
                        description: Of `recentUse`. Absent when fair share is off.
                        type: number
                      problems:
                        type: array
                        items:
                          type: string
                settings:
                  description: How the controller decides.
                  type: object
                  required:
                    - admitBy
                    - preemption
                    - dynamicPriority
                  properties:
                    admitBy:
                      type: string
                      description: capacity, quota or external.
                    flavorLabel:
                      description: The node label each of whose values is a flavor.
                      type: string
                    preemption:
                      type: boolean
                    dynamicPriority:
                      type: boolean
                    reserveAfterSeconds:
                      description: Absent when nothing is ever reserved.
                      type: number
                    guaranteedRunTimeSeconds:
                      description: For how long a job that has started is not evicted.
                      type: number
                    maxCheckpointGraceSeconds:
                      description: The longest notice that a job gets before it is stopped.
                      type: number
                    halfLifeSeconds:
                      description: Of the use that fair share compares. Absent when that is off.
                      type: number
                    nodeWaitSeconds:
                      description: When admitting by quota, how long pods get to find nodes.
                      type: number
                    maxPriority:
                      description: The cap of the namespaces that have none of their own.
                      type: integer
                    priorityClasses:
                      description: The value of each PriorityClass.
                      type: object
                      additionalProperties:
                        type: integer
                expireAfterSeconds:
                  description: When finished work that sets no time of its own is deleted.
                  type: number
                accelerators:
                  description: Where all the GPUs are, and each other kind of accelerator.
                  type: array
                  items:
                    type: object
                    required:
                      - resource
                      - total
                      - jobs
                      - held
                      - outside
                      - free
                      - unavailable
                    properties:
                      resource:
                        type: string
                      total:
                        type: number
                        description: What all nodes can allocate, whatever their state.
                      jobs:
                        type: number
                        description: What the pods of the queue's jobs request.
                      held:
                        type: number
                        description: Kept for admitted pods that have no node yet.
                      outside:
                        type: number
                        description: What pods outside the queue request.
                      free:
                        type: number
                        description: Unused, on nodes that take work.
                      unavailable:
                        type: number
                        description: Unused, on nodes that are cordoned, not ready or being updated.
                deviceClasses:
                  description: Each DeviceClass, and the resource that its devices count as. Absent where the cluster does not serve `resource.k8s.io/v1`.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - countsAs
                    properties:
                      name:
                        type: string
                      countsAs:
                        type: string
                missingDevices:
                  description: What ready nodes have in their capacity, and do not offer.
                  type: array
                  items:
                    type: object
                    required:
                      - resource
                      - amount
                      - nodes
                    properties:
                      resource:
                        type: string
                      amount:
                        type: string
                      nodes:
                        type: integer
                leaseNamespace:
                  description: Where the controller's Lease is. One of its name anywhere else is ignored.
                  type: string
                blocked:
                  description: Why nothing at all is being dispatched.
                  type: string
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: memberclusters.mcad.dev
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: mcad.dev
  scope: Cluster
  names:
    kind: MemberCluster
    listKind: MemberClusterList
    plural: memberclusters
    singular: membercluster
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: State
          type: string
          jsonPath: .status.state
        - name: Cordoned
          type: boolean
          jsonPath: .spec.cordoned
        - name: Wrappers
          type: integer
          jsonPath: .status.wrappers
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.message
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          description: A cluster that runs wrappers for this one, whose controller has --dispatcher.
          properties:
            spec:
              type: object
              required:
                - kubeconfigSecret
              properties:
                kubeconfigSecret:
                  type: string
                  minLength: 1
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  description: The name of a Secret in the controller's namespace. Its key `kubeconfig` holds the credentials. It needs a current context, and an https server with no user in its URL. Of an OIDC user, only the id-token is used.
                namespaces:
                  description: The only namespaces that copies may go to. Without it, all.
                  minItems: 1
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                cordoned:
                  description: It gets no new work. What it has runs on.
                  type: boolean
                order:
                  description: Lower goes first with --placement=ordered, and else breaks ties. 0 by default.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
            status:
              type: object
              required:
                - state
                - wrappers
              properties:
                state:
                  type: string
                  description: "Whether the hub can use it: Ready, Connecting, Unreachable, NoController, Invalid."
                unreachableSince:
                  description: Since when the hub has not seen what goes on there. --move-after counts from here. A member that hangs is noticed after --member-timeout and 2 s more.
                  type: string
                wrappers:
                  type: integer
                  description: How many of the hub's wrappers are at work there.
                queueStatusUid:
                  description: By this, any user of the member can tell that it is this one.
                  type: string
                message:
                  description: Why it is not ready.
                  type: string
                clusterId:
                  description: The UID of its namespace kube-system.
                  type: string
                capacity:
                  type: object
                  description: The sum of what the nodes can allocate.
                  additionalProperties:
                    type: string
                used:
                  type: object
                  description: What live pods request, and what is held for agents and for admitted pods that have no node yet.
                  additionalProperties:
                    type: string
                nodes:
                  type: object
                  required:
                    - open
                    - tainted
                    - cordoned
                    - notReady
                  description: "How many there are. `capacity` and `used` cover the open ones: ready, uncordoned and untainted."
                  properties:
                    open:
                      type: integer
                    tainted:
                      type: integer
                    cordoned:
                      type: integer
                    notReady:
                      type: integer
                    held:
                      description: By roll-outs.
                      type: integer
                taintedPools:
                  type: array
                  description: The same figures for each set of taints.
                  items:
                    type: object
                    required:
                      - taints
                      - nodes
                      - capacity
                      - used
                    properties:
                      taints:
                        type: array
                        description: As `key=value:Effect`. Only pods that tolerate them all get in.
                        items:
                          type: string
                      nodes:
                        type: integer
                      capacity:
                        type: object
                        description: The sum of what the nodes can allocate.
                        additionalProperties:
                          type: string
                      used:
                        type: object
                        description: What live pods request, and what is held for agents and for admitted pods that have no node yet.
                        additionalProperties:
                          type: string
                flavors:
                  description: "The same figures for each flavor, by name: the first 100."
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - nodes
                      - capacity
                      - used
                    properties:
                      name:
                        type: string
                      nodes:
                        type: integer
                        description: Those that are ready and uncordoned, tainted or not.
                      capacity:
                        type: object
                        description: The sum of what the nodes can allocate.
                        additionalProperties:
                          type: string
                      used:
                        type: object
                        description: What live pods request, and what is held for agents and for admitted pods that have no node yet.
                        additionalProperties:
                          type: string
                      maxNodes:
                        description: How many an autoscaler may bring it to.
                        type: integer
                      declared:
                        description: A Flavor object names it.
                        type: boolean
                      tolerations:
                        description: Those of that object.
                        type: array
                        items:
                          type: object
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            value:
                              type: string
                            effect:
                              type: string
                topologies:
                  description: For each flavor, and the four commonest labels of nodes with accelerators that have rack, block, zone, clique, nvlink or switch in their key.
                  type: array
                  items:
                    type: object
                    required:
                      - label
                      - largest
                      - mostFree
                    properties:
                      label:
                        type: string
                        description: The node label whose values are the domains.
                      flavor:
                        type: string
                      largest:
                        type: object
                        description: The most of each accelerator that one domain has.
                        additionalProperties:
                          type: string
                      mostFree:
                        type: object
                        description: The most that one has free.
                        additionalProperties:
                          type: string
                conditions:
                  description: "`Ready`, for `kubectl wait`."
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                      reason:
                        type: string
                      lastTransitionTime:
                        type: string
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: usagerecords.mcad.dev
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: mcad.dev
  scope: Cluster
  names:
    kind: UsageRecord
    listKind: UsageRecordList
    plural: usagerecords
    singular: usagerecord
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Until
          type: string
          jsonPath: .spec.until
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          description: What pods used on one day, by quota leaf, namespace and flavor. It is named for the day in UTC, as 2026-03-31, is deleted after 400 days, and outlives an uninstall. Reading it takes the role mcad-usage-reader, since it names namespaces. A pod counts with its requests and devices, from its startTime until its containers have ended or it is gone. It counts if it is a queued job's, or in a namespace with the label mcad.dev/managed. A hub counts the jobs that it sent to its members, under its own leaves, and each member counts them too. A pod that goes while a watch is broken counts until its job was stopped. The controller writes within 10 s of a pod's start or end, and every 15 minutes while pods run. A pod that is deleted while no controller runs counts until one returns, or for 20 minutes after the last write; one that also started in that time is missed. On a hub, a failover is such a time, and so the hours of a member that is then out of reach are missed until it is back.
          properties:
            spec:
              type: object
              required:
                - until
                - resources
                - rows
              properties:
                until:
                  type: string
                  format: date-time
                  description: All use from the start of the day until then is in `rows`.
                resources:
                  type: array
                  description: "What the figures of each list in a row stand for, in order: `cpu` in cores, `memory` in GiB, and each extended resource, such as a GPU."
                  items:
                    type: string
                rows:
                  type: array
                  description: "Each is `TREE=LEAF,…|NAMESPACE|FLAVOR|USED|PREEMPTED|FAILED|WAITS|RUNNING`, with names URL-encoded. `USED` lists resource-seconds. `PREEMPTED` and `FAILED` list those of the pods that ended on this day without success, because they or their attempt were preempted or failed: all since their start, or since the latest checkpoint that was reported. `WAITS` is the number of admissions, the sum of their waits in seconds, and the longest. `RUNNING` lists what pods held at `until`. A figure that is left out is 0."
                  items:
                    type: string
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: extendeddaemonsets.datadoghq.com
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: datadoghq.com
  scope: Namespaced
  names:
    kind: ExtendedDaemonSet
    listKind: ExtendedDaemonSetList
    plural: extendeddaemonsets
    singular: extendeddaemonset
    shortNames:
      - eds
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: desired
          type: integer
          jsonPath: .status.desired
        - name: current
          type: integer
          jsonPath: .status.current
        - name: ready
          type: integer
          jsonPath: .status.ready
        - name: up-to-date
          type: integer
          jsonPath: .status.upToDate
        - name: available
          type: integer
          jsonPath: .status.available
        - name: ignored unresponsive nodes
          type: integer
          jsonPath: .status.ignoredUnresponsiveNodes
        - name: status
          type: string
          jsonPath: .status.state
        - name: reason
          type: string
          jsonPath: .status.reason
        - name: active rs
          type: string
          jsonPath: .status.activeReplicaSet
        - name: canary rs
          type: string
          jsonPath: .status.canary.replicaSet
        - name: age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          description: Runs one pod on every node, as a DaemonSet does, and can try each new template on a few nodes first.
          properties:
            metadata:
              type: object
              properties:
                name:
                  type: string
                  maxLength: 63
            spec:
              type: object
              required:
                - template
              properties:
                selector:
                  description: The nodes that run the pod; all by default. A change applies at once, with no canary.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    matchLabels:
                      type: object
                      additionalProperties:
                        type: string
                    matchExpressions:
                      maxItems: 256
                      type: array
                      items:
                        type: object
                        required:
                          - key
                          - operator
                        x-kubernetes-validations:
                          - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                            message: In and NotIn need values; Exists and DoesNotExist take none
                        properties:
                          key:
                            type: string
                          operator:
                            type: string
                            enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                          values:
                            type: array
                            items:
                              type: string
                template:
                  type: object
                  required:
                    - spec
                  description: The pod that runs on each node. Its restartPolicy must be Always. A canary pod that ends or is evicted counts as a restart.
                  properties:
                    metadata:
                      type: object
                      properties:
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                        annotations:
                          type: object
                          additionalProperties:
                            type: string
                      x-kubernetes-preserve-unknown-fields: true
                    spec:
                      type: object
                      required:
                        - containers
                      properties:
                        containers:
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                            - name
                          items:
                            type: object
                            required:
                              - name
                              - image
                            properties:
                              name:
                                type: string
                                minLength: 1
                              image:
                                type: string
                                minLength: 1
                              resources:
                                type: object
                                properties:
                                  requests:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                                  limits:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                                x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-preserve-unknown-fields: true
                        initContainers:
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                            - name
                          items:
                            type: object
                            required:
                              - name
                              - image
                            properties:
                              name:
                                type: string
                                minLength: 1
                              image:
                                type: string
                                minLength: 1
                              resources:
                                type: object
                                properties:
                                  requests:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                                  limits:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                                x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-preserve-unknown-fields: true
                        nodeName:
                          type: string
                        nodeSelector:
                          type: object
                          additionalProperties:
                            type: string
                        affinity:
                          type: object
                          properties:
                            nodeAffinity:
                              type: object
                              properties:
                                requiredDuringSchedulingIgnoredDuringExecution:
                                  type: object
                                  required:
                                    - nodeSelectorTerms
                                  properties:
                                    nodeSelectorTerms:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                                - key
                                                - operator
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                              x-kubernetes-preserve-unknown-fields: true
                                          matchFields:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                                - key
                                                - operator
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                              x-kubernetes-preserve-unknown-fields: true
                                        x-kubernetes-preserve-unknown-fields: true
                                  x-kubernetes-preserve-unknown-fields: true
                              x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-preserve-unknown-fields: true
                        tolerations:
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                              operator:
                                type: string
                              value:
                                type: string
                              effect:
                                type: string
                            x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-preserve-unknown-fields: true
                minReadySeconds:
                  default: 0
                  description: How long a pod must be ready before it counts as available.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                strategy:
                  description: How a new template reaches the nodes.
                  default: {}
                  type: object
                  properties:
                    type:
                      default: RollingUpdate
                      description: With OnDelete, a pod stays until someone deletes it, unless it has ended, belongs to a failed canary or its node is no longer selected. Deleted pods outside the canary come back with the active template, or after a failed update with the last good one.
                      type: string
                      enum:
                        - RollingUpdate
                        - OnDelete
                    reconcileFrequency:
                      default: 10s
                      description: The period over which the slow start counts created pods.
                      type: string
                      maxLength: 64
                      pattern: ^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                      x-kubernetes-validations:
                        - rule: duration(self) >= duration('0s')
                          message: must be a duration, such as 90s or 10m
                    rollingUpdate:
                      description: The pace of an update.
                      default: {}
                      type: object
                      properties:
                        maxUnavailable:
                          description: "How many nodes may lack a ready pod, canaries included: a count or a percentage. An updated node counts while it lacks GPUs that it had, or if it goes down. One that was down before does not. An updated node also counts for up to a minute after its pod restarts, and for up to 10 s after it is Ready if it has devices. If broken nodes use the budget up, the canary goes on one of them. Otherwise it prefers idle nodes, with busyNodes, and then those with devices."
                          default: 1
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - rule: "type(self) == int ? self >= 0 : self.matches('^[0-9]+%$')"
                              message: must be a whole number from 0 up, or a percentage such as "10%"
                        maxSurge:
                          description: How many nodes may start a new pod beside the old. Above 0, it takes the place of maxUnavailable. The node needs capacity for both, and they cannot share a host port. The old pod goes once the new one is available. A node never gets a third.
                          default: 0
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - rule: "type(self) == int ? self >= 0 : self.matches('^[0-9]+%$')"
                              message: must be a whole number from 0 up, or a percentage such as "10%"
                        maxPodSchedulerFailure:
                          description: How many nodes with a stuck pod do not count against maxUnavailable.
                          default: 0
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - rule: "type(self) == int ? self >= 0 : self.matches('^[0-9]+%$')"
                              message: must be a whole number from 0 up, or a percentage such as "10%"
                        maxParallelPodCreation:
                          default: 250
                          description: The most pods of a revision created per reconcileFrequency.
                          type: integer
                          minimum: 1
                          maximum: 2147483647
                        slowStartIntervalDuration:
                          default: 1m
                          description: The length of one step of the slow start.
                          type: string
                          maxLength: 64
                          pattern: ^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                          x-kubernetes-validations:
                            - rule: duration(self) > duration('0s')
                              message: must be a duration above zero, such as 90s or 10m
                        slowStartAdditiveIncrease:
                          description: How many pods may be created per reconcileFrequency at first, and what each step adds. Raise it for a large fleet.
                          default: 1
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - rule: "type(self) == int ? self >= 1 : self.matches('^0*[1-9][0-9]*%$')"
                              message: must be a whole number from 1 up, or a percentage such as "10%"
                    busyNodes:
                      description: Updates idle nodes first, or waits for the jobs on busy ones.
                      type: object
                      x-kubernetes-validations:
                        - rule: self.policy == 'Wait' || !has(self.maxWait)
                          message: needs policy Wait
                          fieldPath: .maxWait
                        - rule: "self.afterMaxWait != 'Requeue' || (has(self.maxWait) && (type(self.maxHeld) == int ? self.maxHeld > 0 : self.maxHeld != '0%'))"
                          message: Requeue needs maxWait, and a maxHeld above 0 so that the jobs do not come back
                          fieldPath: .afterMaxWait
                      properties:
                        policy:
                          default: PreferIdle
                          description: PreferIdle updates idle nodes first. Wait also replaces no ready agent under a job, and needs a namespace in --privileged-rollout-namespaces to hold nodes.
                          type: string
                          enum:
                            - PreferIdle
                            - Wait
                        podSelector:
                          description: Pods in any namespace that make a node busy, besides those of wrappers.
                          type: object
                          x-kubernetes-map-type: atomic
                          properties:
                            matchLabels:
                              type: object
                              additionalProperties:
                                type: string
                            matchExpressions:
                              maxItems: 256
                              type: array
                              items:
                                type: object
                                required:
                                  - key
                                  - operator
                                x-kubernetes-validations:
                                  - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                    message: In and NotIn need values; Exists and DoesNotExist take none
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                    enum:
                                      - In
                                      - NotIn
                                      - Exists
                                      - DoesNotExist
                                  values:
                                    type: array
                                    items:
                                      type: string
                        maxHeld:
                          description: "With Wait, how many busy nodes are tainted against new work: a count or a percentage. A job's nodes are held together, even beyond it. 0 taints none."
                          default: 1
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - rule: "type(self) == int ? self >= 0 : self.matches('^[0-9]+%$')"
                              message: must be a whole number from 0 up, or a percentage such as "10%"
                        maxWait:
                          description: How long a node is waited for, from when it is held, or with maxHeld 0 from the start of the update.
                          type: string
                          maxLength: 64
                          pattern: ^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                          x-kubernetes-validations:
                            - rule: duration(self) >= duration('0s')
                              message: must be a duration, such as 90s or 10m
                        afterMaxWait:
                          default: Proceed
                          description: Proceed replaces the agent under the jobs. Requeue first sends the wrappers back to the queue, with their retries and time restored.
                          type: string
                          enum:
                            - Proceed
                            - Requeue
                    canary:
                      description: Tries each new template on a few nodes first. {} gives the defaults. Without it, an update goes straight to every node.
                      type: object
                      x-kubernetes-validations:
                        - rule: "!self.autoFail.enabled || !self.autoPause.enabled || self.autoFail.maxRestarts >= self.autoPause.maxRestarts"
                          message: must not be below autoPause.maxRestarts
                          fieldPath: .autoFail.maxRestarts
                        - rule: "self.validationMode == 'manual' || has(self.waves) || !self.autoFail.enabled || !has(self.autoFail.canaryTimeout) || duration(self.autoFail.canaryTimeout) > duration(has(self.duration) ? self.duration : '10m0s')"
                          message: must be longer than duration, which is 10m if unset
                          fieldPath: .autoFail.canaryTimeout
                        - rule: self.validationMode != 'manual' || !has(self.duration) || self.duration == '10m0s'
                          message: must not be set when validationMode is manual
                          fieldPath: .duration
                        - rule: self.validationMode != 'manual' || !has(self.noRestartsDuration) || self.noRestartsDuration == '5m0s'
                          message: must not be set when validationMode is manual
                          fieldPath: .noRestartsDuration
                      properties:
                        replicas:
                          description: "How many nodes try a new template first: a count, or a percentage that is rounded up. With 0, time alone promotes."
                          default: 1
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - rule: "type(self) == int ? self >= 0 : self.matches('^[0-9]+%$')"
                              message: must be a whole number from 0 up, or a percentage such as "10%"
                        validationMode:
                          default: auto
                          description: With manual, only a person promotes the canary, and duration and noRestartsDuration must be unset.
                          type: string
                          enum:
                            - auto
                            - manual
                        duration:
                          description: How long all canary pods must be Ready together before promotion. The clock stops in a pause or a freeze, and while there are too few canary nodes. 10m if unset.
                          type: string
                          maxLength: 64
                          pattern: ^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                          x-kubernetes-validations:
                            - rule: duration(self) >= duration('0s')
                              message: must be a duration, such as 90s or 10m
                        noRestartsDuration:
                          description: The quiet time needed after a restart. 5m if unset.
                          type: string
                          maxLength: 64
                          pattern: ^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                          x-kubernetes-validations:
                            - rule: duration(self) >= duration('0s')
                              message: must be a duration, such as 90s or 10m
                        nodeSelector:
                          description: The nodes that canaries are drawn from.
                          default: {}
                          type: object
                          x-kubernetes-map-type: atomic
                          properties:
                            matchLabels:
                              type: object
                              additionalProperties:
                                type: string
                            matchExpressions:
                              maxItems: 256
                              type: array
                              items:
                                type: object
                                required:
                                  - key
                                  - operator
                                x-kubernetes-validations:
                                  - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                    message: In and NotIn need values; Exists and DoesNotExist take none
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                    enum:
                                      - In
                                      - NotIn
                                      - Exists
                                      - DoesNotExist
                                  values:
                                    type: array
                                    items:
                                      type: string
                        nodeAntiAffinityKeys:
                          description: Node labels to spread the canaries over, such as the zone.
                          type: array
                          x-kubernetes-list-type: set
                          items:
                            type: string
                        waves:
                          description: Steps that take the place of replicas. The last one to succeed promotes the template. A new template starts at the first. With validationMode manual, a wave without a duration is manual, and the last must be.
                          minItems: 1
                          maxItems: 10
                          type: array
                          items:
                            type: object
                            required:
                              - replicas
                            x-kubernetes-validations:
                              - rule: "!has(self.manual) || !self.manual || !has(self.duration)"
                                message: must not be set when manual is true
                                fieldPath: .duration
                            properties:
                              replicas:
                                description: How many of the selected nodes have the new template, earlier waves included. A percentage is of those that are ready, rounded up.
                                x-kubernetes-int-or-string: true
                                pattern: ^0*[1-9][0-9]*%$
                                x-kubernetes-validations:
                                  - rule: "type(self) == int ? self >= 1 : true"
                                    message: must be a whole number from 1 up, or a percentage such as "10%"
                              nodeSelector:
                                description: Narrows the canary's nodeSelector for this wave.
                                type: object
                                x-kubernetes-map-type: atomic
                                properties:
                                  matchLabels:
                                    type: object
                                    additionalProperties:
                                      type: string
                                  matchExpressions:
                                    maxItems: 256
                                    type: array
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                      x-kubernetes-validations:
                                        - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                          message: In and NotIn need values; Exists and DoesNotExist take none
                                      properties:
                                        key:
                                          type: string
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                        values:
                                          type: array
                                          items:
                                            type: string
                              duration:
                                description: The healthy time before the next. The canary's if unset.
                                type: string
                                maxLength: 64
                                pattern: ^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                                x-kubernetes-validations:
                                  - rule: duration(self) >= duration('0s')
                                    message: must be a duration, such as 90s or 10m
                              manual:
                                description: The wave lasts until `kubectl mcad canary advance`, in place of a duration.
                                type: boolean
                        verdicts:
                          description: "Checks beyond the pods: nodes, their jobs and queries. By default, updated nodes must stay Ready and keep their devices. While nodeHealth and resources are not named, they only pause if autoFail.enabled is false, and are off if autoPause.enabled is false too. A wave does not end while a verdict waits, unless a person promotes it. A resume overrules the verdicts that have paused the canary, for the rest of the revision, and one that would pause it later waits instead. Jobs and queries are judged from when all of a wave's pods are Ready. A job is a wrapper, or a Job outside one, in any namespace. After promotion, nodes are judged until 10 minutes after the update is complete. Queries go on until it is complete, except on the way back to a healthy revision."
                          type: object
                          properties:
                            nodeHealth:
                              description: Trips when an updated node gains a problem condition. If unset, only Ready is checked; with {}, every condition is. A type that ends in Ready or Healthy is a problem when it is not True, and any other when it is. It waits instead if two or more other nodes got the same problem, at half the rate or more.
                              type: object
                              properties:
                                enabled:
                                  description: False turns it off.
                                  type: boolean
                                grace:
                                  default: 1m
                                  description: How long trouble may last.
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                                  x-kubernetes-validations:
                                    - rule: duration(self) >= duration('0s')
                                      message: must be a duration, such as 90s or 10m
                                ignoreConditions:
                                  description: Types of node condition that are harmless.
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 316
                                action:
                                  default: Fail
                                  description: What happens to the canary when this verdict trips. After promotion, either stops the update.
                                  type: string
                                  enum:
                                    - Pause
                                    - Fail
                            resources:
                              description: Trips when an updated node offers less of an extended resource, such as GPUs. On by default. Once it is named, each wave lasts at least one grace. A node that does not recover stays in status.damagedNodes, and later canaries there are held to what it offered before.
                              type: object
                              properties:
                                enabled:
                                  description: False turns it off.
                                  type: boolean
                                grace:
                                  default: 2m
                                  description: How long they may be missing under a ready pod.
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                                  x-kubernetes-validations:
                                    - rule: duration(self) >= duration('0s')
                                      message: must be a duration, such as 90s or 10m
                                action:
                                  default: Fail
                                  description: What happens to the canary when this verdict trips. After promotion, either stops the update.
                                  type: string
                                  enum:
                                    - Pause
                                    - Fail
                            jobFailures:
                              description: Trips when, within one wave, jobs' odds of failing on updated nodes are more than twice those on the others, and a sequential test rules out chance. If jobs fail independently at one rate, it blames at most 1% of good canaries. With too few jobs, or no other nodes, it passes.
                              type: object
                              properties:
                                minCases:
                                  default: 5
                                  description: The least number of jobs to end on updated nodes.
                                  type: integer
                                  minimum: 1
                                  maximum: 2147483647
                                action:
                                  default: Fail
                                  description: What happens to the canary when this verdict trips. After promotion, either stops the update.
                                  type: string
                                  enum:
                                    - Pause
                                    - Fail
                            prometheus:
                              description: Queries of the Prometheus in --prometheus-url, for a namespace in --privileged-rollout-namespaces. An answer is bad if any series is. The verdict waits if either flag is missing, and on no data, NaN, infinity, an error, a redirect, or an answer that is partial or later than 10 s.
                              maxItems: 10
                              type: array
                              x-kubernetes-list-type: map
                              x-kubernetes-list-map-keys:
                                - name
                              items:
                                type: object
                                required:
                                  - name
                                  - query
                                x-kubernetes-validations:
                                  - rule: has(self.max) || has(self.min)
                                    message: needs max, min or both
                                properties:
                                  name:
                                    type: string
                                    maxLength: 63
                                    pattern: ^[a-z0-9][-a-z0-9]*$
                                    description: Names it in messages.
                                  query:
                                    type: string
                                    minLength: 1
                                    maxLength: 4096
                                    description: PromQL for a scalar or an instant vector. $updatedNodes becomes a regular expression of the updated nodes' names.
                                  max:
                                    description: A value above this is bad.
                                    type: number
                                  min:
                                    description: A value below this is bad.
                                    type: number
                                  interval:
                                    default: 30s
                                    description: The time between queries, at least 1s.
                                    type: string
                                    maxLength: 64
                                    pattern: ^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                                    x-kubernetes-validations:
                                      - rule: duration(self) > duration('0s')
                                        message: must be a duration above zero, such as 90s or 10m
                                  consecutive:
                                    default: 2
                                    description: How many bad answers in a row trip it.
                                    type: integer
                                    minimum: 1
                                    maximum: 100
                                  action:
                                    default: Fail
                                    description: What happens to the canary when this verdict trips. After promotion, either stops the update.
                                    type: string
                                    enum:
                                      - Pause
                                      - Fail
                        autoPause:
                          description: When a canary pauses by itself.
                          default: {}
                          type: object
                          properties:
                            enabled:
                              default: true
                              description: False turns it off.
                              type: boolean
                            maxRestarts:
                              default: 2
                              description: One more restart of a container pauses it.
                              type: integer
                              minimum: 0
                              maximum: 2147483647
                            maxSlowStartDuration:
                              description: How long a pod may take to start. Without it, an error such as ImagePullBackOff pauses at once.
                              type: string
                              maxLength: 64
                              pattern: ^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                              x-kubernetes-validations:
                                - rule: duration(self) >= duration('0s')
                                  message: must be a duration, such as 90s or 10m
                        autoFail:
                          description: When a canary fails and rolls back by itself.
                          default: {}
                          type: object
                          properties:
                            enabled:
                              default: true
                              description: False turns it off.
                              type: boolean
                            maxRestarts:
                              default: 5
                              description: One more fails it. Not below autoPause.maxRestarts.
                              type: integer
                              minimum: 0
                              maximum: 2147483647
                            maxRestartsDuration:
                              description: The longest span from the first restart to the latest.
                              type: string
                              maxLength: 64
                              pattern: ^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                              x-kubernetes-validations:
                                - rule: duration(self) >= duration('0s')
                                  message: must be a duration, such as 90s or 10m
                            maxUnreadyDuration:
                              description: How long a pod may be not Ready. If unset, 10m plus what its startup probe allows, and at least maxSlowStartDuration.
                              type: string
                              maxLength: 64
                              pattern: ^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                              x-kubernetes-validations:
                                - rule: duration(self) > duration('0s')
                                  message: must be a duration above zero, such as 90s or 10m
                            canaryTimeout:
                              description: The longest time as a canary, with all waves, pauses and waits for jobs or verdicts. It starts again after a freeze. Longer than duration.
                              type: string
                              maxLength: 64
                              pattern: ^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                              x-kubernetes-validations:
                                - rule: duration(self) >= duration('0s')
                                  message: must be a duration, such as 90s or 10m
                revisionHistoryLimit:
                  default: 10
                  description: How many earlier revisions are kept to go back to.
                  type: integer
                  minimum: 0
                  maximum: 100
            status:
              default:
                observedGeneration: -1
              type: object
              properties:
                observedGeneration:
                  description: The spec that this is about.
                  type: integer
                desired:
                  default: 0
                  description: Nodes that should run the pod.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                current:
                  default: 0
                  description: Nodes that run it.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                ready:
                  default: 0
                  description: Nodes where it is Ready.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                available:
                  default: 0
                  description: Nodes where it has been Ready for minReadySeconds.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                ignoredUnresponsiveNodes:
                  default: 0
                  description: Nodes that are not waited for.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                busyNodes:
                  description: The nodes whose jobs it waits for.
                  type: object
                  required:
                    - count
                    - waitingFor
                    - held
                  properties:
                    count:
                      type: integer
                      description: How many busy nodes it waits for.
                      minimum: -2147483648
                      maximum: 2147483647
                    waitingFor:
                      type: array
                      description: The first 500 of them, in their turn.
                      items:
                        type: object
                        required:
                          - node
                          - pods
                        properties:
                          node:
                            type: string
                          pods:
                            type: integer
                            minimum: -2147483648
                            maximum: 2147483647
                          until:
                            description: When its jobs should have ended.
                            type: string
                            format: date-time
                          deadline:
                            description: When maxWait runs out.
                            type: string
                            format: date-time
                          afterMaxWait:
                            description: What follows maxWait. Wait is for a job that was requeued once.
                            type: string
                            enum:
                              - Proceed
                              - Requeue
                              - Wait
                    held:
                      type: array
                      description: The nodes that it keeps new work off.
                      items:
                        type: object
                        required:
                          - node
                          - since
                        properties:
                          node:
                            type: string
                          since:
                            type: string
                            format: date-time
                          bookedFrom:
                            description: Jobs that are gone by then may still start on it.
                            type: string
                            format: date-time
                conditions:
                  description: Its conditions.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                      lastTransitionTime:
                        type: string
                        format: date-time
                      lastUpdateTime:
                        type: string
                        format: date-time
                      reason:
                        type: string
                      message:
                        type: string
                upToDate:
                  default: 0
                  description: Nodes that run the template in the spec.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                activeReplicaSet:
                  default: ""
                  description: The promoted one.
                  type: string
                state:
                  description: Running, Canary, Canary Paused, Canary Failed, RollingUpdate Paused or Rollout frozen.
                  type: string
                reason:
                  description: Why it paused or failed.
                  type: string
                canary:
                  description: The canary that is running or paused.
                  type: object
                  required:
                    - replicaSet
                  properties:
                    replicaSet:
                      type: string
                    nodes:
                      type: array
                      x-kubernetes-list-type: set
                      items:
                        type: string
                    revision:
                      type: integer
                    wantedNodes:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    wave:
                      description: From 1. Unset without waves.
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    waves:
                      description: How many there are.
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    manualGate:
                      description: A person ends this wave.
                      type: boolean
                    healthyMilliseconds:
                      description: Healthy, unpaused time before healthySince.
                      type: integer
                    healthySince:
                      description: Unset while the clock is stopped.
                      type: string
                      format: date-time
                    healthyPods:
                      description: A digest of the pods that have been ready since then.
                      type: string
                    quietUntil:
                      description: When noRestartsDuration ends.
                      type: string
                      format: date-time
                revisions:
                  description: Oldest first. The last is that of the present template.
                  type: array
                  items:
                    type: object
                    required:
                      - number
                      - startedAt
                      - replicaSet
                    properties:
                      number:
                        type: integer
                        description: New each time a template is applied or retried.
                      startedAt:
                        type: string
                        format: date-time
                      completedAt:
                        type: string
                        format: date-time
                      failure:
                        description: Why it failed.
                        type: object
                        required:
                          - reason
                          - message
                          - time
                        properties:
                          reason:
                            type: string
                          message:
                            type: string
                          time:
                            type: string
                            format: date-time
                          promoted:
                            description: It was no canary any more.
                            type: boolean
                      undoneAt:
                        description: When an earlier template came back.
                        type: string
                        format: date-time
                      restores:
                        description: The healthy revision that it brings back, with no canary.
                        type: integer
                      replicaSet:
                        type: string
                      wasActive:
                        type: boolean
                      tries:
                        description: Earlier revisions of its template that failed or were undone.
                        type: array
                        items:
                          type: object
                          required:
                            - number
                            - startedAt
                          properties:
                            number:
                              type: integer
                              description: New each time a template is applied or retried.
                            startedAt:
                              type: string
                              format: date-time
                            completedAt:
                              type: string
                              format: date-time
                            failure:
                              description: Why it failed.
                              type: object
                              required:
                                - reason
                                - message
                                - time
                              properties:
                                reason:
                                  type: string
                                message:
                                  type: string
                                time:
                                  type: string
                                  format: date-time
                                promoted:
                                  description: It was no canary any more.
                                  type: boolean
                            undoneAt:
                              description: When an earlier template came back.
                              type: string
                              format: date-time
                            restores:
                              description: The healthy revision that it brings back, with no canary.
                              type: integer
                damagedNodes:
                  description: Nodes that have not recovered from an update.
                  type: array
                  items:
                    type: object
                    required:
                      - node
                      - revision
                      - trouble
                    properties:
                      node:
                        type: string
                      revision:
                        type: integer
                      trouble:
                        type: string
                      resources:
                        description: What it offered before, of those that it lacks.
                        type: object
                        additionalProperties:
                          type: string
                steps:
                  type: array
                  description: With busyNodes.policy Wait, what is left of an update. Its expected end follows from these.
                  items:
                    type: object
                    required:
                      - nodes
                    properties:
                      wave:
                        description: Unset for the nodes outside any wave.
                        type: integer
                        minimum: -2147483648
                        maximum: 2147483647
                      nodes:
                        type: integer
                        description: How many it has yet to update.
                        minimum: -2147483648
                        maximum: 2147483647
                      jobsEnd:
                        description: When the jobs on those should have ended.
                        type: string
                        format: date-time
                      openEnded:
                        description: How many of those run a job whose end is not known.
                        type: integer
                        minimum: -2147483648
                        maximum: 2147483647
                boundAnnotations:
                  description: The one revision that each canary annotation applies to.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - value
                      - revision
                    properties:
                      name:
                        type: string
                      value:
                        type: string
                      revision:
                        type: integer
                policy:
                  description: Set if it is older than the admission policy of that time.
                  type: object
                  required:
                    - since
                  properties:
                    since:
                      type: string
                      format: date-time
                    uncheckedGeneration:
                      type: integer
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: extendeddaemonsetreplicasets.datadoghq.com
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: datadoghq.com
  scope: Namespaced
  names:
    kind: ExtendedDaemonSetReplicaSet
    listKind: ExtendedDaemonSetReplicaSetList
    plural: extendeddaemonsetreplicasets
    singular: extendeddaemonsetreplicaset
    shortNames:
      - ers
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: status
          type: string
          jsonPath: .status.status
        - name: desired
          type: integer
          jsonPath: .status.desired
        - name: current
          type: integer
          jsonPath: .status.current
        - name: ready
          type: integer
          jsonPath: .status.ready
        - name: available
          type: integer
          jsonPath: .status.available
        - name: ignored unresponsive nodes
          type: integer
          jsonPath: .status.ignoredUnresponsiveNodes
        - name: node selector
          type: string
          jsonPath: .spec.selector
        - name: age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          description: One template of an ExtendedDaemonSet, and the owner of its pods. Only the controller writes it.
          properties:
            spec:
              type: object
              required:
                - template
              properties:
                selector:
                  description: The nodes that run the pod.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    matchLabels:
                      type: object
                      additionalProperties:
                        type: string
                    matchExpressions:
                      maxItems: 256
                      type: array
                      items:
                        type: object
                        required:
                          - key
                          - operator
                        x-kubernetes-validations:
                          - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                            message: In and NotIn need values; Exists and DoesNotExist take none
                        properties:
                          key:
                            type: string
                          operator:
                            type: string
                            enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                          values:
                            type: array
                            items:
                              type: string
                template:
                  type: object
                  required:
                    - spec
                  description: The pod that runs on each node. Its restartPolicy must be Always. A canary pod that ends or is evicted counts as a restart.
                  properties:
                    metadata:
                      type: object
                      properties:
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                        annotations:
                          type: object
                          additionalProperties:
                            type: string
                      x-kubernetes-preserve-unknown-fields: true
                    spec:
                      type: object
                      required:
                        - containers
                      properties:
                        containers:
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                            - name
                          items:
                            type: object
                            required:
                              - name
                              - image
                            properties:
                              name:
                                type: string
                                minLength: 1
                              image:
                                type: string
                                minLength: 1
                              resources:
                                type: object
                                properties:
                                  requests:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                                  limits:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                                x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-preserve-unknown-fields: true
                        initContainers:
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                            - name
                          items:
                            type: object
                            required:
                              - name
                              - image
                            properties:
                              name:
                                type: string
                                minLength: 1
                              image:
                                type: string
                                minLength: 1
                              resources:
                                type: object
                                properties:
                                  requests:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                                  limits:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                                x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-preserve-unknown-fields: true
                        nodeName:
                          type: string
                        nodeSelector:
                          type: object
                          additionalProperties:
                            type: string
                        affinity:
                          type: object
                          properties:
                            nodeAffinity:
                              type: object
                              properties:
                                requiredDuringSchedulingIgnoredDuringExecution:
                                  type: object
                                  required:
                                    - nodeSelectorTerms
                                  properties:
                                    nodeSelectorTerms:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                                - key
                                                - operator
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                              x-kubernetes-preserve-unknown-fields: true
                                          matchFields:
                                            type: array
                                            items:
                                              type: object
                                              required:
                                                - key
                                                - operator
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                              x-kubernetes-preserve-unknown-fields: true
                                        x-kubernetes-preserve-unknown-fields: true
                                  x-kubernetes-preserve-unknown-fields: true
                              x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-preserve-unknown-fields: true
                        tolerations:
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                              operator:
                                type: string
                              value:
                                type: string
                              effect:
                                type: string
                            x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-preserve-unknown-fields: true
                overrides:
                  description: The Settings and node annotations that it gives its pods.
                  type: object
                  properties:
                    settings:
                      description: The first that selects a node applies.
                      type: array
                      items:
                        type: object
                        required:
                          - name
                          - spec
                        properties:
                          name:
                            type: string
                            description: The Setting's name.
                          spec:
                            type: object
                            description: Its spec at that time.
                            x-kubernetes-preserve-unknown-fields: true
                    annotations:
                      description: The node annotations that set resources.
                      type: array
                      items:
                        type: object
                        required:
                          - container
                          - resources
                          - nodes
                        properties:
                          container:
                            type: string
                            description: The container's name.
                          resources:
                            type: string
                            description: The annotation's value.
                          nodes:
                            type: array
                            description: The nodes that have it.
                            items:
                              type: string
                templateGeneration:
                  description: The name by which pods refer to this template.
                  type: string
            status:
              type: object
              required:
                - status
              properties:
                observedGeneration:
                  description: The spec that this is about.
                  type: integer
                desired:
                  default: 0
                  description: Nodes that should run the pod.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                current:
                  default: 0
                  description: Nodes that run it.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                ready:
                  default: 0
                  description: Nodes where it is Ready.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                available:
                  default: 0
                  description: Nodes where it has been Ready for minReadySeconds.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                ignoredUnresponsiveNodes:
                  default: 0
                  description: Nodes that are not waited for.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                busyNodes:
                  description: The nodes whose jobs it waits for.
                  type: object
                  required:
                    - count
                    - waitingFor
                    - held
                  properties:
                    count:
                      type: integer
                      description: How many busy nodes it waits for.
                      minimum: -2147483648
                      maximum: 2147483647
                    waitingFor:
                      type: array
                      description: The first 500 of them, in their turn.
                      items:
                        type: object
                        required:
                          - node
                          - pods
                        properties:
                          node:
                            type: string
                          pods:
                            type: integer
                            minimum: -2147483648
                            maximum: 2147483647
                          until:
                            description: When its jobs should have ended.
                            type: string
                            format: date-time
                          deadline:
                            description: When maxWait runs out.
                            type: string
                            format: date-time
                          afterMaxWait:
                            description: What follows maxWait. Wait is for a job that was requeued once.
                            type: string
                            enum:
                              - Proceed
                              - Requeue
                              - Wait
                    held:
                      type: array
                      description: The nodes that it keeps new work off.
                      items:
                        type: object
                        required:
                          - node
                          - since
                        properties:
                          node:
                            type: string
                          since:
                            type: string
                            format: date-time
                          bookedFrom:
                            description: Jobs that are gone by then may still start on it.
                            type: string
                            format: date-time
                conditions:
                  description: Its conditions.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                      lastTransitionTime:
                        type: string
                        format: date-time
                      lastUpdateTime:
                        type: string
                        format: date-time
                      reason:
                        type: string
                      message:
                        type: string
                status:
                  type: string
                  description: Its role, such as active or canary.
                canaryRevision:
                  description: The revision that the canary conditions are about.
                  type: integer
                updatingSince:
                  description: When it began to replace pods. Unset once all are ready.
                  type: string
                  format: date-time
                waitingForBudget:
                  description: Outdated pods wait for maxUnavailable.
                  type: boolean
                requeued:
                  description: The jobs that it has requeued.
                  type: object
                  required:
                    - revision
                    - jobs
                  properties:
                    revision:
                      type: integer
                    jobs:
                      type: array
                      description: Digests of the jobs that this update has requeued, and of the attempts that it ended.
                      items:
                        type: object
                        required:
                          - job
                          - attempt
                        properties:
                          job:
                            type: string
                          attempt:
                            type: string
                allowance:
                  description: What was used of the latest period of creation.
                  type: object
                  required:
                    - since
                    - created
                    - deleted
                  properties:
                    since:
                      type: string
                      format: date-time
                    created:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    deleted:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                takingDown:
                  description: UIDs of ready pods that are about to be deleted.
                  type: array
                  items:
                    type: string
                vacated:
                  description: Nodes whose pod it took down, until a successor is ready.
                  type: array
                  items:
                    type: object
                    required:
                      - node
                      - since
                    properties:
                      node:
                        type: string
                      since:
                        type: string
                        format: date-time
                endedPods:
                  description: The last canary pod to end on each node, and the restarts so far.
                  type: array
                  items:
                    type: object
                    required:
                      - node
                      - pod
                      - uid
                      - restarts
                      - reason
                      - time
                    properties:
                      node:
                        type: string
                      pod:
                        type: string
                      uid:
                        type: string
                      restarts:
                        type: integer
                        minimum: -2147483648
                        maximum: 2147483647
                      excused:
                        description: Those while the node was unhealthy.
                        type: integer
                        minimum: -2147483648
                        maximum: 2147483647
                      counted:
                        description: Those that count, while the node is unhealthy.
                        type: integer
                        minimum: -2147483648
                        maximum: 2147483647
                      reason:
                        type: string
                      time:
                        type: string
                        format: date-time
                evidence:
                  description: What the verdicts found. It stays after a roll-back or a promotion.
                  type: object
                  required:
                    - revision
                    - wave
                    - verdicts
                  properties:
                    revision:
                      type: integer
                    wave:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    since:
                      description: When all of the wave's pods were ready.
                      type: string
                      format: date-time
                    pardons:
                      description: Stops lifted since their nodes recovered.
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    judgedSince:
                      description: No earlier trouble is timed.
                      type: string
                      format: date-time
                    verdicts:
                      type: array
                      description: The result of each verdict.
                      items:
                        type: object
                        required:
                          - name
                          - state
                          - message
                        properties:
                          name:
                            type: string
                          state:
                            type: string
                            enum:
                              - Passing
                              - Waiting
                              - Tripped
                          message:
                            type: string
                    overruled:
                      description: The verdicts that had tripped when a person resumed.
                      type: array
                      items:
                        type: string
                    suspects:
                      description: The updated nodes that have been in trouble longest.
                      type: array
                      items:
                        type: object
                        required:
                          - verdict
                          - node
                          - trouble
                          - since
                        properties:
                          verdict:
                            type: string
                          node:
                            type: string
                          trouble:
                            type: string
                          since:
                            type: string
                            format: date-time
                    jobs:
                      description: The jobs that started and ended in this wave.
                      type: object
                      required:
                        - updated
                        - others
                        - countedAt
                        - counted
                      properties:
                        updated:
                          type: object
                          required:
                            - failed
                            - succeeded
                          description: On updated nodes.
                          properties:
                            failed:
                              type: integer
                              minimum: -2147483648
                              maximum: 2147483647
                            succeeded:
                              type: integer
                              minimum: -2147483648
                              maximum: 2147483647
                        others:
                          type: object
                          required:
                            - failed
                            - succeeded
                          description: On the other nodes.
                          properties:
                            failed:
                              type: integer
                              minimum: -2147483648
                              maximum: 2147483647
                            succeeded:
                              type: integer
                              minimum: -2147483648
                              maximum: 2147483647
                        countedAt:
                          type: string
                          format: date-time
                        counted:
                          type: string
                          description: Digests of the latest jobs counted.
                        floor:
                          description: No earlier end is counted any more.
                          type: string
                          format: date-time
                    baselines:
                      description: What the nodes were like before their update.
                      type: array
                      items:
                        type: object
                        required:
                          - resources
                          - problems
                          - nodes
                        properties:
                          resources:
                            type: object
                            additionalProperties:
                              type: string
                          problems:
                            type: array
                            items:
                              type: string
                          nodes:
                            type: string
                            description: Digests of their names.
                backoffs:
                  description: Nodes whose pods keep ending, and when to try again.
                  type: array
                  items:
                    type: object
                    required:
                      - node
                      - failures
                      - until
                    properties:
                      node:
                        type: string
                      failures:
                        type: integer
                        minimum: -2147483648
                        maximum: 2147483647
                      until:
                        type: string
                        format: date-time
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: extendeddaemonsetsettings.datadoghq.com
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: datadoghq.com
  scope: Namespaced
  names:
    kind: ExtendedDaemonsetSetting
    listKind: ExtendedDaemonsetSettingList
    plural: extendeddaemonsetsettings
    singular: extendeddaemonsetsetting
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: status
          type: string
          jsonPath: .status.status
        - name: node selector
          type: string
          jsonPath: .spec.nodeSelector
        - name: error
          type: string
          jsonPath: .status.error
        - name: age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          description: Other resources for an ExtendedDaemonSet's containers on some nodes. A change is rolled out as a new revision.
          properties:
            spec:
              type: object
              required:
                - reference
                - nodeSelector
              properties:
                reference:
                  type: object
                  required:
                    - name
                  description: The ExtendedDaemonSet, in the same namespace.
                  properties:
                    apiVersion:
                      description: Stored, and not used.
                      type: string
                    kind:
                      description: Stored, and not used.
                      type: string
                    name:
                      type: string
                      minLength: 1
                      description: Its name.
                nodeSelector:
                  type: object
                  x-kubernetes-map-type: atomic
                  description: The nodes to apply it on. The newest Setting wins over older ones, and a node's own annotation over all. A change is tried on at least one of them, even outside the canary's nodeSelector. A node that joins gets its resources at once. A Setting that loses on some nodes still applies on its others. A change that came with an undone update gets a canary of its own.
                  properties:
                    matchLabels:
                      type: object
                      additionalProperties:
                        type: string
                    matchExpressions:
                      maxItems: 256
                      type: array
                      items:
                        type: object
                        required:
                          - key
                          - operator
                        x-kubernetes-validations:
                          - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                            message: In and NotIn need values; Exists and DoesNotExist take none
                        properties:
                          key:
                            type: string
                          operator:
                            type: string
                            enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                          values:
                            type: array
                            items:
                              type: string
                containers:
                  description: Each entry replaces that container's resources whole.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  items:
                    type: object
                    required:
                      - name
                      - resources
                    properties:
                      name:
                        type: string
                        description: The container's name.
                      resources:
                        type: object
                        description: Its requests and limits.
                        properties:
                          requests:
                            type: object
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                          limits:
                            type: object
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              required:
                - status
              properties:
                observedGeneration:
                  description: The spec that this is about.
                  type: integer
                status:
                  type: string
                  description: valid or error.
                error:
                  description: What is wrong with it.
                  type: string
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-admin
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - ""
    resources:
      - nodes
      - pods
      - namespaces
      - resourcequotas
      - events
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - apps
    resources:
      - daemonsets
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - limitranges
    verbs:
      - list
      - watch
  - apiGroups:
      - node.k8s.io
    resources:
      - runtimeclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - resource.k8s.io
    resources:
      - deviceclasses
      - resourceslices
      - resourceclaims
      - resourceclaimtemplates
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - persistentvolumeclaims
      - persistentvolumes
    verbs:
      - list
      - watch
  - apiGroups:
      - trainer.kubeflow.org
    resources:
      - trainingruntimes
      - clustertrainingruntimes
    verbs:
      - list
      - watch
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets
      - extendeddaemonsetreplicasets
      - extendeddaemonsetsettings
    verbs:
      - list
      - watch
  - apiGroups:
      - mcad.dev
    resources:
      - bookings
      - memberclusters
      - usagerecords
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
      - mutatingadmissionpolicies
      - mutatingadmissionpolicybindings
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    resourceNames:
      - mcad-controller
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - apps
    resources:
      - deployments
    resourceNames:
      - mcad-controller
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - batch
    resources:
      - jobs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - jobset.x-k8s.io
    resources:
      - jobsets
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - kubeflow.org
    resources:
      - pytorchjobs
      - mpijobs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ray.io
    resources:
      - rayjobs
      - rayclusters
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - trainer.kubeflow.org
    resources:
      - trainjobs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - workload.codeflare.dev
    resources:
      - appwrappers
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
      - deletecollection
  - apiGroups:
      - quota.codeflare.dev
    resources:
      - quotasubtrees
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
      - deletecollection
  - apiGroups:
      - mcad.dev
    resources:
      - bookings
      - flavors
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
      - deletecollection
  - apiGroups:
      - workload.codeflare.dev
    resources:
      - appwrappers/finalizers
    verbs:
      - update
  - apiGroups:
      - mcad.dev
    resources:
      - memberclusters
    verbs:
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets
      - extendeddaemonsetreplicasets
      - extendeddaemonsetsettings
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets
      - extendeddaemonsetsettings
    verbs:
      - create
      - update
      - patch
      - delete
      - deletecollection
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-cluster-reader
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - ""
    resources:
      - nodes
      - pods
      - namespaces
      - resourcequotas
      - events
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - apps
    resources:
      - daemonsets
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - limitranges
    verbs:
      - list
      - watch
  - apiGroups:
      - node.k8s.io
    resources:
      - runtimeclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - resource.k8s.io
    resources:
      - deviceclasses
      - resourceslices
      - resourceclaims
      - resourceclaimtemplates
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - persistentvolumeclaims
      - persistentvolumes
    verbs:
      - list
      - watch
  - apiGroups:
      - trainer.kubeflow.org
    resources:
      - trainingruntimes
      - clustertrainingruntimes
    verbs:
      - list
      - watch
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets
      - extendeddaemonsetreplicasets
      - extendeddaemonsetsettings
    verbs:
      - list
      - watch
  - apiGroups:
      - mcad.dev
    resources:
      - bookings
      - memberclusters
      - usagerecords
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
      - mutatingadmissionpolicies
      - mutatingadmissionpolicybindings
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    resourceNames:
      - mcad-controller
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - apps
    resources:
      - deployments
    resourceNames:
      - mcad-controller
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - batch
    resources:
      - jobs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - jobset.x-k8s.io
    resources:
      - jobsets
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - kubeflow.org
    resources:
      - pytorchjobs
      - mpijobs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ray.io
    resources:
      - rayjobs
      - rayclusters
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - trainer.kubeflow.org
    resources:
      - trainjobs
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-quota-editor
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - quota.codeflare.dev
    resources:
      - quotasubtrees
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
      - deletecollection
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-usage-reader
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - mcad.dev
    resources:
      - usagerecords
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-adopter
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - workload.codeflare.dev
    resources:
      - appwrappers/finalizers
    verbs:
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-controller-logs
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - mcad.dev
    resources:
      - keptlogs
    verbs:
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - pods/log
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-log-reader
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - pods/log
    verbs:
      - get
  - apiGroups:
      - mcad.dev
    resources:
      - keptlogs
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-lease-reader
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    resourceNames:
      - mcad-controller
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-portal
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - workload.codeflare.dev
    resources:
      - appwrappers
    verbs:
      - get
      - list
      - watch
      - patch
      - delete
  - apiGroups:
      - quota.codeflare.dev
    resources:
      - quotasubtrees
    verbs:
      - list
      - watch
  - apiGroups:
      - mcad.dev
    resources:
      - queuestatuses
      - flavors
    verbs:
      - list
      - watch
  - apiGroups:
      - resource.k8s.io
    resources:
      - deviceclasses
      - resourceslices
      - resourceclaims
      - resourceclaimtemplates
    verbs:
      - list
      - watch
  - apiGroups:
      - mcad.dev
    resources:
      - usagerecords
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - mcad.dev
    resources:
      - memberclusters
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    resourceNames:
      - mcad-controller
    verbs:
      - list
      - watch
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsetreplicasets
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - pods/log
    verbs:
      - get
  - apiGroups:
      - mcad.dev
    resources:
      - keptlogs
    verbs:
      - list
  - apiGroups:
      - ""
    resources:
      - nodes
      - events
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - batch
    resources:
      - jobs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - jobset.x-k8s.io
    resources:
      - jobsets
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - kubeflow.org
    resources:
      - pytorchjobs
      - mpijobs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ray.io
    resources:
      - rayjobs
      - rayclusters
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - trainer.kubeflow.org
    resources:
      - trainjobs
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-portal-reader
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - workload.codeflare.dev
    resources:
      - appwrappers
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - quota.codeflare.dev
    resources:
      - quotasubtrees
    verbs:
      - list
      - watch
  - apiGroups:
      - mcad.dev
    resources:
      - queuestatuses
      - flavors
    verbs:
      - list
      - watch
  - apiGroups:
      - resource.k8s.io
    resources:
      - deviceclasses
      - resourceslices
      - resourceclaims
      - resourceclaimtemplates
    verbs:
      - list
      - watch
  - apiGroups:
      - mcad.dev
    resources:
      - usagerecords
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - mcad.dev
    resources:
      - memberclusters
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    resourceNames:
      - mcad-controller
    verbs:
      - list
      - watch
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsetreplicasets
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - nodes
      - events
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - batch
    resources:
      - jobs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - jobset.x-k8s.io
    resources:
      - jobsets
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - kubeflow.org
    resources:
      - pytorchjobs
      - mpijobs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ray.io
    resources:
      - rayjobs
      - rayclusters
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - trainer.kubeflow.org
    resources:
      - trainjobs
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-portal-queued-objects
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - patch
      - delete
  - apiGroups:
      - batch
    resources:
      - jobs
    verbs:
      - patch
      - delete
  - apiGroups:
      - jobset.x-k8s.io
    resources:
      - jobsets
    verbs:
      - patch
      - delete
  - apiGroups:
      - kubeflow.org
    resources:
      - pytorchjobs
      - mpijobs
    verbs:
      - patch
      - delete
  - apiGroups:
      - ray.io
    resources:
      - rayjobs
      - rayclusters
    verbs:
      - patch
      - delete
  - apiGroups:
      - trainer.kubeflow.org
    resources:
      - trainjobs
    verbs:
      - patch
      - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-controller-queue
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - workload.codeflare.dev
    resources:
      - appwrappers
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - workload.codeflare.dev
    resources:
      - appwrappers
    verbs:
      - create
      - delete
  - apiGroups:
      - workload.codeflare.dev
    resources:
      - appwrappers/status
    verbs:
      - patch
  - apiGroups:
      - workload.codeflare.dev
    resources:
      - appwrappers/finalizers
    verbs:
      - update
  - apiGroups:
      - quota.codeflare.dev
    resources:
      - quotasubtrees
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - quota.codeflare.dev
    resources:
      - quotasubtrees/status
    verbs:
      - patch
  - apiGroups:
      - mcad.dev
    resources:
      - queuestatuses
    verbs:
      - get
      - list
      - watch
      - create
  - apiGroups:
      - mcad.dev
    resources:
      - queuestatuses/status
    verbs:
      - patch
  - apiGroups:
      - mcad.dev
    resources:
      - flavors
    verbs:
      - list
      - watch
  - apiGroups:
      - mcad.dev
    resources:
      - bookings
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - mcad.dev
    resources:
      - bookings/status
    verbs:
      - patch
  - apiGroups:
      - mcad.dev
    resources:
      - usagerecords
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - mcad.dev
    resources:
      - memberclusters
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - mcad.dev
    resources:
      - memberclusters/status
    verbs:
      - patch
  - apiGroups:
      - ""
    resources:
      - namespaces
      - nodes
      - pods
      - resourcequotas
    verbs:
      - list
      - watch
  - apiGroups:
      - scheduling.k8s.io
    resources:
      - priorityclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - apps
    resources:
      - daemonsets
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - limitranges
    verbs:
      - list
      - watch
  - apiGroups:
      - node.k8s.io
    resources:
      - runtimeclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - resource.k8s.io
    resources:
      - deviceclasses
      - resourceslices
      - resourceclaims
      - resourceclaimtemplates
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - persistentvolumeclaims
      - persistentvolumes
    verbs:
      - list
      - watch
  - apiGroups:
      - trainer.kubeflow.org
    resources:
      - trainingruntimes
      - clustertrainingruntimes
    verbs:
      - list
      - watch
  - apiGroups:
      - autoscaling.x-k8s.io
    resources:
      - provisioningrequests
    verbs:
      - create
      - delete
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - podtemplates
    verbs:
      - create
      - get
      - delete
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - delete
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - create
      - list
      - watch
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
    resourceNames:
      - mcad-appwrappers
      - mcad-appwrapper-trace
      - mcad-queued-objects
      - mcad-queued-trace
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
      - watch
      - patch
      - delete
  - apiGroups:
      - batch
    resources:
      - jobs
    verbs:
      - get
      - list
      - watch
      - patch
      - delete
  - apiGroups:
      - jobset.x-k8s.io
    resources:
      - jobsets
    verbs:
      - get
      - list
      - watch
      - patch
      - delete
  - apiGroups:
      - kubeflow.org
    resources:
      - pytorchjobs
      - mpijobs
    verbs:
      - get
      - list
      - watch
      - patch
      - delete
  - apiGroups:
      - ray.io
    resources:
      - rayjobs
      - rayclusters
    verbs:
      - get
      - list
      - watch
      - patch
      - delete
  - apiGroups:
      - trainer.kubeflow.org
    resources:
      - trainjobs
    verbs:
      - get
      - list
      - watch
      - patch
      - delete
  - apiGroups:
      - batch
    resources:
      - jobs/status
    verbs:
      - patch
  - apiGroups:
      - ""
    resources:
      - pods/finalizers
    verbs:
      - update
  - apiGroups:
      - batch
    resources:
      - jobs/finalizers
    verbs:
      - update
  - apiGroups:
      - jobset.x-k8s.io
    resources:
      - jobsets/finalizers
    verbs:
      - update
  - apiGroups:
      - kubeflow.org
    resources:
      - pytorchjobs/finalizers
      - mpijobs/finalizers
    verbs:
      - update
  - apiGroups:
      - ray.io
    resources:
      - rayjobs/finalizers
      - rayclusters/finalizers
    verbs:
      - update
  - apiGroups:
      - trainer.kubeflow.org
    resources:
      - trainjobs/finalizers
    verbs:
      - update
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - podtemplates
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - create
      - get
      - delete
      - patch
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - create
      - get
      - delete
      - patch
  - apiGroups:
      - ""
    resources:
      - persistentvolumeclaims
    verbs:
      - create
      - get
      - delete
      - list
      - watch
      - patch
  - apiGroups:
      - resource.k8s.io
    resources:
      - resourceclaims
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - resource.k8s.io
    resources:
      - resourceclaimtemplates
    verbs:
      - create
      - get
      - delete
      - list
      - watch
      - patch
  - apiGroups:
      - apps
    resources:
      - deployments
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - apps
    resources:
      - statefulsets
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - batch
    resources:
      - jobs
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - networking.k8s.io
    resources:
      - ingresses
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - route.openshift.io
    resources:
      - routes
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - scheduling.x-k8s.io
    resources:
      - podgroups
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - scheduling.sigs.k8s.io
    resources:
      - podgroups
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - jobset.x-k8s.io
    resources:
      - jobsets
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - leaderworkerset.x-k8s.io
    resources:
      - leaderworkersets
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - kubeflow.org
    resources:
      - pytorchjobs
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - kubeflow.org
    resources:
      - mpijobs
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - trainer.kubeflow.org
    resources:
      - trainjobs
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - ray.io
    resources:
      - rayclusters
    verbs:
      - create
      - get
      - delete
      - list
      - watch
  - apiGroups:
      - ray.io
    resources:
      - rayjobs
    verbs:
      - create
      - get
      - delete
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-podsetinfos-writer
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - workload.codeflare.dev
    resources:
      - appwrappers/podsetinfos
    verbs:
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-viewer
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - workload.codeflare.dev
    resources:
      - appwrappers
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-submitter
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups:
      - workload.codeflare.dev
    resources:
      - appwrappers
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
      - deletecollection
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-queue-status-reader
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - mcad.dev
    resources:
      - queuestatuses
      - flavors
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-controller-rollouts
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets
      - extendeddaemonsetsettings
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets
    verbs:
      - patch
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsetreplicasets
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets/status
      - extendeddaemonsetreplicasets/status
      - extendeddaemonsetsettings/status
    verbs:
      - patch
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets/finalizers
      - extendeddaemonsetreplicasets/finalizers
    verbs:
      - update
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - podtemplates
    verbs:
      - get
      - list
      - watch
      - create
      - update
  - apiGroups:
      - ""
    resources:
      - nodes
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - create
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
    resourceNames:
      - mcad-rollouts
    verbs:
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-rollout-viewer
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets
      - extendeddaemonsetreplicasets
      - extendeddaemonsetsettings
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-rollout-operator
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets
      - extendeddaemonsetreplicasets
      - extendeddaemonsetsettings
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets
    verbs:
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-rollout-editor
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets
      - extendeddaemonsetreplicasets
      - extendeddaemonsetsettings
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - datadoghq.com
    resources:
      - extendeddaemonsets
      - extendeddaemonsetsettings
    verbs:
      - create
      - update
      - patch
      - delete
      - deletecollection
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcad-controller-logs
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: mcad-controller-logs
subjects:
  - kind: ServiceAccount
    name: mcad-controller
    namespace: mcad-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcad-lease-reader
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: mcad-lease-reader
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: system:authenticated
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcad-controller-queue
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: mcad-controller-queue
subjects:
  - kind: ServiceAccount
    name: mcad-controller
    namespace: mcad-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcad-queue-status-reader
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: mcad-queue-status-reader
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: system:authenticated
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcad-controller-rollouts
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: mcad-controller-rollouts
subjects:
  - kind: ServiceAccount
    name: mcad-controller
    namespace: mcad-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mcad-controller-lease
  namespace: mcad-system
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - create
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    resourceNames:
      - mcad-controller
    verbs:
      - get
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mcad-controller-member-secrets
  namespace: mcad-system
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mcad-controller-lease
  namespace: mcad-system
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mcad-controller-lease
subjects:
  - kind: ServiceAccount
    name: mcad-controller
    namespace: mcad-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mcad-controller-member-secrets
  namespace: mcad-system
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mcad-controller-member-secrets
subjects:
  - kind: ServiceAccount
    name: mcad-controller
    namespace: mcad-system
---
apiVersion: v1
kind: Service
metadata:
  name: mcad-controller-metrics
  namespace: mcad-system
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
    app.kubernetes.io/component: controller
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/component: controller
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mcad-controller
  namespace: mcad-system
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: mcad
      app.kubernetes.io/component: controller
  template:
    metadata:
      labels:
        app.kubernetes.io/name: mcad
        app.kubernetes.io/component: controller
    spec:
      serviceAccountName: mcad-controller
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: controller
          image: mcad-controller:0.1.0
          imagePullPolicy: IfNotPresent
          args:
            - --log-level=info
            - --enable-queue=true
            - --enable-rollouts=true
            - --require-policy=true
            - --trust-existing-rollouts=false
            - --enable-legacy-group=false
            - --quota-namespaces=kube-system,mcad-system
            - --preemption=false
            - --guaranteed-run-time=0s
            - --max-checkpoint-grace=5m
            - --dynamic-priority=false
            - --reserve-after=10m
            - --fair-share-half-life=7d
            - --expire-after=never
            - --admit-by=capacity
            - --node-wait=15m
            - --flavor-label=nvidia.com/gpu.product
            - --node-health-label=autopilot.ibm.com/gpuhealth
            - --external-queue=false
            - --trust-existing-wrappers=false
          ports:
            - name: metrics
              containerPort: 8080
            - name: health
              containerPort: 8081
          livenessProbe:
            httpGet:
              path: /healthz
              port: health
            timeoutSeconds: 5
          readinessProbe:
            httpGet:
              path: /readyz
              port: health
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 100m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          terminationMessagePolicy: FallbackToLogsOnError
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: mcad
              app.kubernetes.io/component: controller
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: mcad
              app.kubernetes.io/component: controller
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-uninstall
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Ignore
  matchConstraints:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: mcad-system
    resourceRules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - deployments
        resourceNames:
          - mcad-controller
  validations:
    - expression: "false"
      message: 'any Job or other object that waits with no wrapper stays suspended until mcad is back. "kubectl mcad doctor -A" lists them, and says how to start them. Take "suspend: true" out of the manifests and CronJobs that have it for mcad'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-uninstall
  labels:
    app.kubernetes.io/name: mcad
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: mcad-uninstall
  validationActions:
    - Warn
