# As large as pretrain, and ahead of it in the queue because of its priority.
apiVersion: workload.codeflare.dev/v1beta1
kind: AppWrapper
metadata:
  name: hotfix
  labels:
    backstage.io/kubernetes-id: language-model
spec:
  priority: 10
  resources:
    GenericItems:
      - generictemplate:
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: hotfix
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
