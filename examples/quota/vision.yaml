# Two jobs of 4 GPUs for a team that is owed 4, so the second runs on borrowed quota.
apiVersion: workload.codeflare.dev/v1beta1
kind: AppWrapper
metadata:
  name: detect
  namespace: vision
spec:
  resources:
    GenericItems:
      - generictemplate:
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: detect
          spec:
            template:
              spec:
                restartPolicy: Never
                terminationGracePeriodSeconds: 1
                containers:
                  - name: main
                    image: busybox:1.37
                    command: [sleep, '600']
                    resources:
                      limits:
                        nvidia.com/gpu: 4
---
apiVersion: workload.codeflare.dev/v1beta1
kind: AppWrapper
metadata:
  name: segment
  namespace: vision
spec:
  resources:
    GenericItems:
      - generictemplate:
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: segment
          spec:
            template:
              spec:
                restartPolicy: Never
                terminationGracePeriodSeconds: 1
                containers:
                  - name: main
                    image: busybox:1.37
                    command: [sleep, '600']
                    resources:
                      limits:
                        nvidia.com/gpu: 4
