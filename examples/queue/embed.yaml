# One pod of 2 GPUs, which must be free on the same node.
apiVersion: workload.codeflare.dev/v1beta1
kind: AppWrapper
metadata:
  name: embed
  labels:
    app.kubernetes.io/part-of: search
spec:
  resources:
    GenericItems:
      - generictemplate:
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: embed
          spec:
            parallelism: 1
            completions: 1
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: main
                    image: busybox:1.37
                    command: [sleep, '3']
                    resources:
                      requests:
                        cpu: 2
                        memory: 16Gi
                      limits:
                        nvidia.com/gpu: 2
