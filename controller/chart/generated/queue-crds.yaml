# Generated from the core's schemas by `yarn generate`. Do not edit.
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
