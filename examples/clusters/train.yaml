# A plain Job for kubectl mcad submit. The hub sends it to a member that has 6 GPUs free.
apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: busybox:1.37
          command: [sh, -c, 'echo epoch 1; sleep 3600']
          resources:
            requests:
              cpu: 4
              memory: 32Gi
            limits:
              nvidia.com/gpu: 3
