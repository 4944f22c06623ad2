# In namespaces with the label mcad.dev/queue-only=true, only controllers may start work.
# People keep their RBAC rights, which mcad checks when they submit a wrapper.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcad-queue-only
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchLabels:
        mcad.dev/queue-only: 'true'
    resourceRules:
      - apiGroups: ['*']
        apiVersions: ['*']
        operations: [CREATE]
        # Everything that makes pods in your cluster.
        resources:
          - pods
          - replicationcontrollers
          - replicasets
          - deployments
          - statefulsets
          - daemonsets
          - extendeddaemonsets
          - jobs
          - cronjobs
          - jobsets
          - leaderworkersets
          - pytorchjobs
          - rayclusters
          - rayjobs
          - rayservices
  variables:
    # Add the namespaces of your operators, such as KubeRay's.
    - name: controllers
      expression: "['kube-system', 'mcad-system']"
  validations:
    - expression: >-
        request.userInfo.username == 'system:kube-controller-manager' ||
        variables.controllers.exists(name, 'system:serviceaccounts:' + name in request.userInfo.groups)
      message: work in this namespace goes through the queue; use kubectl mcad submit -f FILE
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcad-queue-only
spec:
  policyName: mcad-queue-only
  validationActions: [Deny]
