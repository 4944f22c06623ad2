# Its data is in one region, so it may only go to a member with that label.
apiVersion: workload.codeflare.dev/v1beta1
kind: AppWrapper
metadata:
  name: prepare
spec:
  schedulingSpec:
    clusterScheduling:
      clusterSelector:
        matchLabels:
          region: west
  resources:
    GenericItems:
      - generictemplate:
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: prepare
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: main
                    image: busybox:1.37
                    command: [sh, -c, 'echo reading the corpus; sleep 3600']
                    resources:
                      requests:
                        cpu: 8
                        memory: 64Gi
