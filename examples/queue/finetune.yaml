# Two pods of 3 GPUs. mcad reads the demand from the Job's template.
apiVersion: workload.codeflare.dev/v1beta1
kind: AppWrapper
metadata:
  name: finetune
  labels:
    backstage.io/kubernetes-id: language-model
spec:
  resources:
    GenericItems:
      - generictemplate:
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: finetune
          spec:
            parallelism: 2
            completions: 2
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: main
                    image: busybox:1.37
                    command: [sleep, '15']
                    resources:
                      requests:
                        cpu: 3
                        memory: 24Gi
                      limits:
                        nvidia.com/gpu: 3
