# Generated from the core's schemas by `yarn generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: appwrappers.mcad.ibm.com
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: mcad.ibm.com
  scope: Namespaced
  names:
    kind: AppWrapper
    listKind: AppWrapperList
    plural: appwrappers
    singular: appwrapper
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
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          description: "A whole job: objects that are created together, once there is room for all their pods."
          x-kubernetes-validations:
            - rule: has(self.spec.resources) != has(self.spec.components)
              message: give exactly one of spec.resources (v1beta1) and spec.components (v1beta2)
            - rule: has(self.spec.managedBy) == has(oldSelf.spec.managedBy) && (!has(self.spec.managedBy) || self.spec.managedBy == oldSelf.spec.managedBy)
              message: spec.managedBy cannot change
            - rule: "!(has(oldSelf.status) && has(oldSelf.status.mcad) && has(oldSelf.status.mcad.items)) || (has(self.spec.resources) == has(oldSelf.spec.resources) && (!has(self.spec.resources) || (has(self.spec.resources.GenericItems) == has(oldSelf.spec.resources.GenericItems) && (!has(self.spec.resources.GenericItems) || self.spec.resources.GenericItems == oldSelf.spec.resources.GenericItems))))"
              message: "the items cannot change while they are deployed: delete the wrapper and submit it again, or, if it has not finished, set spec.suspend and wait until its items are gone"
            - rule: "!(has(oldSelf.status) && has(oldSelf.status.mcad) && has(oldSelf.status.mcad.items)) || (has(self.spec.components) == has(oldSelf.spec.components) && (!has(self.spec.components) || self.spec.components.map(c, c.template) == oldSelf.spec.components.map(c, c.template)))"
              message: "the items cannot change while they are deployed: delete the wrapper and submit it again, or, if it has not finished, set spec.suspend and wait until its items are gone"
            - rule: "!(has(oldSelf.status) && has(oldSelf.status.mcad) && has(oldSelf.status.mcad.items)) || (has(self.spec.components) == has(oldSelf.spec.components) && (!has(self.spec.components) || self.spec.components.map(c, c.?podSets) == oldSelf.spec.components.map(c, c.?podSets)))"
              message: "the items cannot change while they are deployed: delete the wrapper and submit it again, or, if it has not finished, set spec.suspend and wait until its items are gone"
            - rule: "!(has(oldSelf.status) && has(oldSelf.status.mcad) && has(oldSelf.status.mcad.items) && oldSelf.status.mcad.phase in ['Creating', 'Running', 'Resetting']) || oldSelf.spec.?schedulingSpec.?dispatchDuration.?limit.orValue(0) <= 0 || (self.spec.?schedulingSpec.?dispatchDuration.?limit.orValue(0) > 0 && self.spec.?schedulingSpec.?dispatchDuration.?limit.orValue(0) <= oldSelf.spec.?schedulingSpec.?dispatchDuration.?limit.orValue(0))"
              message: "dispatchDuration.limit cannot be raised or removed after admission, since others are promised its room by it: set spec.suspend, wait until its items are gone, and then change it"
          properties:
            spec:
              type: object
              properties:
                suspend:
                  description: Holds the wrapper. If it is deployed, its items are removed.
                  type: boolean
                priority:
                  description: Larger goes first. Unrelated to the priority of pods.
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                priorityslope:
                  description: The priority that it gains for each second of waiting, where the controller has --dynamic-priority.
                  x-kubernetes-preserve-unknown-fields: true
                resources:
                  description: The items of a v1beta1 wrapper.
                  type: object
                  properties:
                    GenericItems:
                      description: The wrapped objects. They are created in this order.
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
                            description: The item's demand, in place of what its pod templates say.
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
                            description: Keywords, separated by commas. If any item has this, only such items decide when the wrapper is complete. A job is done when it ends, and another item once the type of a true condition begins with a keyword.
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
                  type: object
                  properties:
                    minAvailable:
                      description: How many pods must be running or have succeeded once the grace has passed. With 0, one must if requeuing.timeInSeconds is set. With -1 none must, and a failure deletes nothing.
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    requeuing:
                      description: What happens when it has too few pods.
                      type: object
                      properties:
                        timeInSeconds:
                          type: integer
                          description: The first grace. 300 by default.
                        initialTimeInSeconds:
                          type: integer
                          description: Written by early releases of MCAD. Leave it out.
                        maxTimeInSeconds:
                          type: integer
                          description: Caps the grace. 0 for no cap.
                        growthType:
                          type: string
                          description: "How the grace grows with each retry: exponential (the default), linear or none."
                        numRequeuings:
                          type: integer
                          description: Written by early releases of MCAD. Leave it out.
                        maxNumRequeuings:
                          type: integer
                          description: How many retries it gets. 0 for any number, and -1 for none.
                        forceDeletionTimeInSeconds:
                          type: integer
                          description: How long its pods get to go before they are forced. 570 by default, and 0 for ever.
                        pauseTimeInSeconds:
                          type: integer
                          description: The pause before a retry. 90 by default.
                    dispatchDuration:
                      type: object
                      properties:
                        limit:
                          type: integer
                          description: For how many seconds it may be deployed, over all its attempts. A short limit lets it start in room that is reserved for later. It cannot be raised after admission.
                        expected:
                          type: integer
                          description: For how many seconds it should run. Only estimates read it.
                        overrun:
                          type: boolean
                          description: Accepted for older clients, and not used.
                    nodeSelector:
                      description: Accepted for older clients, and not used.
                      type: object
                      additionalProperties:
                        type: string
                    clusterScheduling:
                      description: "On a hub, the members that it may run on: by name, and by their labels."
                      type: object
                      properties:
                        clusters:
                          type: array
                          items:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                        clusterSelector:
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
                  description: The items of a v1beta2 wrapper.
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
                        type: object
                        additionalProperties:
                          type: string
                      podSets:
                        description: Where its pod templates are. Known kinds need none.
                        maxItems: 8
                        type: array
                        items:
                          type: object
                          required:
                            - path
                          properties:
                            path:
                              type: string
                              description: Where the pod template is, from `template` on.
                            replicas:
                              type: integer
                              minimum: -2147483648
                              maximum: 2147483647
                            annotations:
                              type: object
                              additionalProperties:
                                type: string
                      podSetInfos:
                        description: Merged into the pod sets, by position. Writing it takes a right of its own.
                        type: array
                        items:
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
                            nodeSelector:
                              type: object
                              additionalProperties:
                                type: string
                            tolerations:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                            schedulingGates:
                              type: array
                              items:
                                type: object
                                required:
                                  - name
                                properties:
                                  name:
                                    type: string
                managedBy:
                  description: Names another controller, which mcad then leaves the wrapper to.
                  type: string
                  maxLength: 253
            status:
              type: object
              properties:
                mcad:
                  type: object
                  required:
                    - phase
                  properties:
                    phase:
                      type: string
                      description: "Where the wrapper is in its life: Queued, Creating, Running, Resetting, Kept, Removing, Finished."
                    waiting:
                      type: object
                      required:
                        - reason
                        - message
                      properties:
                        reason:
                          type: string
                          description: "Why the wrapper waits: InsufficientResources, Fragmentation, NoEligibleNode, NeverFits, ResourceQuota, QuotaExceeded, NoQuotaLeaf, QuotaTreeBroken, Preempting, Reserved, BehindReservation, ReservationLapsed, RetryPause, Unschedulable, Suspended, PolicyMissing, PredatesPolicy, NoMember."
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
                        ruledOut:
                          description: How many nodes each cause rules out.
                          type: object
                          additionalProperties:
                            type: integer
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
                                description: "Why this member does not take it: InsufficientResources, Fragmentation, NoEligibleNode, NeverFits, ResourceQuota, NotSelected, Cordoned, NotReady, NamespaceNotAllowed, NamespaceMissing, KindMissing, NameTaken, DataElsewhere, RemovedWithData, TurnedDown."
                              message:
                                type: string
                        reservation:
                          description: The room that is held for it, or was.
                          type: object
                          properties:
                            since:
                              description: When the room was first held. Absent once it has lapsed.
                              type: string
                            nodes:
                              description: The nodes that are held.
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
                          description: "Why no room is held for it though its turn has come: UnmanagedWork, NodesUnavailable."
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
                    attempts:
                      description: How often it has been admitted.
                      type: integer
                    queuedAt:
                      description: When it last came back to the queue.
                      type: string
                    admittedAt:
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
                                container:
                                  type: string
                                node:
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
                          member:
                            description: On a hub, the member that ran it.
                            type: string
                          copyUid:
                            description: The copy there, which has its logs.
                            type: string
                          admittedAt:
                            type: string
                          endedAt:
                            type: string
                          reason:
                            type: string
                            description: "Why it ended: ItemsCompleted, PodsFinished, InvalidItem, ItemRefused, ItemFailed, ItemDeleted, OutcomeUnknown, Suspended, Requested, Unschedulable, ResourceQuota, Preempted, TooFewPods, PodsFailed, PodsLost, PodsNotStarted, NodeUnhealthy, JobStalled, TimeLimit, GapEnded, TakenOver, TurnedDown, MemberLost, CopyDeleted."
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
                    ageing:
                      description: The priority that it had gained by waiting, when admitted.
                      type: integer
                    backfill:
                      description: The terms on which it was let past a reservation.
                      type: object
                      properties:
                        avoidNodes:
                          description: The reserved nodes that its pods may not use.
                          type: array
                          items:
                            type: string
                        goneBy:
                          description: It runs in reserved room, which it must have left by then.
                          type: string
                    timeLimitSeconds:
                      description: The run-time limit that it was admitted with.
                      type: number
                    priorityCap:
                      description: Its namespace's cap, where that lowers its priority.
                      type: integer
                    preemptionCount:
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
                            description: "What gave the other wrapper the right: Priority, Reclaim."
                          by:
                            type: string
                            description: The UID of the wrapper that got the room.
                          owner:
                            description: For Reclaim, the quota node that took back what it had lent.
                            type: string
                          priority:
                            type: integer
                            description: This wrapper's own priority at that moment.
                          message:
                            type: string
                          time:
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
                      description: What keeps the next item from being created, or a pod from starting.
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
                          container:
                            type: string
                          node:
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
                    ending:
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
                          description: "Why it ended: ItemsCompleted, PodsFinished, InvalidItem, ItemRefused, ItemFailed, ItemDeleted, OutcomeUnknown, Suspended, Requested, Unschedulable, ResourceQuota, Preempted, TooFewPods, PodsFailed, PodsLost, PodsNotStarted, NodeUnhealthy, JobStalled, TimeLimit, GapEnded, TakenOver, TurnedDown, MemberLost, CopyDeleted."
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
                          description: "Why the wrapper waits: InsufficientResources, Fragmentation, NoEligibleNode, NeverFits, ResourceQuota, QuotaExceeded, NoQuotaLeaf, QuotaTreeBroken, Preempting, Reserved, BehindReservation, ReservationLapsed, RetryPause, Unschedulable, Suspended, PolicyMissing, PredatesPolicy, NoMember."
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
                          description: The member is out of sight, and the rest is as last seen.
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
                      type: array
                      items:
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
                state:
                  type: string
                queuejobstate:
                  type: string
                message:
                  type: string
                canrun:
                  type: boolean
                isdispatched:
                  type: boolean
                pending:
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                running:
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                Succeeded:
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                failed:
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                template:
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                systempriority:
                  type: number
                controllerfirsttimestamp:
                  nullable: true
                  type: string
                controllerfirstdispatchtimestamp:
                  nullable: true
                  type: string
                pendingpodconditions:
                  type: array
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
                totalmemory:
                  type: number
                totalgpu:
                  type: number
                requeueingTimeInSeconds:
                  type: integer
                numberOfRequeueings:
                  type: integer
                sender:
                  type: string
                filterignore:
                  type: boolean
                local:
                  type: boolean
                step:
                  type: string
                restarts:
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                dispatchTimestamp:
                  nullable: true
                  type: string
                requeueTimestamp:
                  nullable: true
                  type: string
                transitionCount:
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                transitions:
                  type: array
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
                resettingCount:
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                componentStatus:
                  type: array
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
                        items:
                          type: object
                          required:
                            - path
                          properties:
                            path:
                              type: string
                              description: Where the pod template is, from `template` on.
                            replicas:
                              type: integer
                              minimum: -2147483648
                              maximum: 2147483647
                            annotations:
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
  name: quotasubtrees.ibm.com
  labels:
    mcad.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: ibm.com
  scope: Namespaced
  names:
    kind: QuotaSubtree
    listKind: QuotaSubtreeList
    plural: quotasubtrees
    singular: quotasubtree
  versions:
    - name: v1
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
          description: Nodes of the quota tree that the label `tree` names. It counts only in the namespaces that the controller is told to trust.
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
                        type: object
                        properties:
                          requests:
                            description: What the node is owed. Of a resource that only other nodes of the tree name, it is owed none.
                            type: object
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                          hardLimit:
                            description: Work below this node never uses more than `requests`.
                            type: boolean
                          disabled:
                            description: Accepted for older clients, and not used.
                            type: boolean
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
                children:
                  type: array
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
                        type: string
