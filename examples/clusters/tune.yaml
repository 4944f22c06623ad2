# It needs 8 GPUs on one member, and waits on the hub until one has them.
apiVersion: batch/v1
kind: Job
metadata:
  name: tune
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: busybox:1.37
          command: [sh, -c, 'echo tuning; sleep 3']
          resources:
            requests:
              cpu: 4
              memory: 32Gi
            limits:
              nvidia.com/gpu: 4
