# The same update, mended. After 3 healthy seconds it goes to every node.
apiVersion: datadoghq.com/v1alpha1
kind: ExtendedDaemonSet
metadata:
  name: agent
  labels:
    backstage.io/kubernetes-id: node-agent
  annotations:
    kubernetes.io/change-cause: Update to 1.37, with the right options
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
          command: [tail, -f, /dev/null]
          resources:
            requests:
              cpu: 50m
              memory: 32Mi
