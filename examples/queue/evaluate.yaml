# One pod of 1 GPU: small enough to pass larger work that is waiting.
apiVersion: workload.codeflare.dev/v1beta1
kind: AppWrapper
metadata:
  name: evaluate
  labels:
    app.kubernetes.io/part-of: search
spec:
  resources:
    GenericItems:
      - generictemplate:
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: evaluate
          spec:
            parallelism: 1
            completions: 1
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: main
                    image: busybox:1.37
                    command: [sleep, '8']
                    resources:
                      requests:
                        cpu: 1
                        memory: 8Gi
                      limits:
                        nvidia.com/gpu: 1
