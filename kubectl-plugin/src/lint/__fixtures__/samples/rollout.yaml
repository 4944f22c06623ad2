apiVersion: datadoghq.com/v1alpha1
kind: ExtendedDaemonSet
metadata:
  name: agent
spec:
  strategy:
    canary:
      replicas: 10%
      duration: 5m
      autoFail:
        maxRestarts: 4
    rollingUpdate:
      maxParallelPodCreation: 5
  template:
    spec:
      hostNetwork: true
      containers:
        - name: main
          image: agent:1
---
apiVersion: datadoghq.com/v1alpha1
kind: ExtendedDaemonsetSetting
metadata:
  name: large
spec:
  reference: { name: agent }
  nodeSelector:
    matchExpressions:
      - { key: size, operator: In, values: [large] }
  containers:
    - name: main # container
      resources:
        requests: { memory: 1Gi }
