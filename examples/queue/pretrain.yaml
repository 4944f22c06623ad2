# Two pods of 4 GPUs. Neither starts until both fit.
apiVersion: workload.codeflare.dev/v1beta1
kind: AppWrapper
metadata:
  name: pretrain
  labels:
    backstage.io/kubernetes-id: language-model
spec:
  resources:
    GenericItems:
      - generictemplate:
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: pretrain
          spec:
            parallelism: 2
            completions: 2
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: main
                    image: busybox:1.37
                    command: [sleep, '4']
                    resources:
                      requests:
                        cpu: 4
                        memory: 32Gi
                      limits:
                        nvidia.com/gpu: 4
