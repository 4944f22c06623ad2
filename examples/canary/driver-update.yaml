# The next version of driver.yaml. It goes to an idle node first, and waits for the jobs on the others.
apiVersion: datadoghq.com/v1alpha1
kind: ExtendedDaemonSet
metadata:
  name: driver
spec:
  # These periods suit a demo. The defaults are minutes long.
  strategy:
    reconcileFrequency: 1s
    rollingUpdate:
      slowStartAdditiveIncrease: 5
    busyNodes:
      policy: Wait
      # Above 0, busy nodes take no new work. An admin must allow that for the namespace.
      maxHeld: 0
    canary:
      waves:
        - replicas: 1
          manual: true
        - replicas: 100%
          duration: 1s
  template:
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: driver
          image: busybox:1.37
          command: [tail, -f, /dev/null]
          resources:
            requests:
              cpu: 50m
              memory: 32Mi
