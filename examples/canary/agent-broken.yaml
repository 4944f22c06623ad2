# An update that crashes at its start. Its canary pauses, fails and is rolled back.
apiVersion: datadoghq.com/v1alpha1
kind: ExtendedDaemonSet
metadata:
  name: agent
  labels:
    backstage.io/kubernetes-id: node-agent
  annotations:
    kubernetes.io/change-cause: Update to 1.37
spec:
  # These periods suit a demo. The defaults are minutes long.
  strategy:
    reconcileFrequency: 1s
    rollingUpdate:
      maxUnavailable: 2
      slowStartAdditiveIncrease: 5
    canary:
      replicas: 1
      duration: 3s
      autoPause:
        maxRestarts: 1
      autoFail:
        maxRestarts: 4
  template:
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: agent
          image: busybox:1.37
          command: [sh, -c, 'echo unknown option; exit 1']
          resources:
            requests:
              cpu: 50m
              memory: 32Mi
