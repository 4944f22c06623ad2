# A job that an update of the driver has to wait for. Submit it with kubectl mcad submit.
apiVersion: batch/v1
kind: Job
metadata:
  name: training
spec:
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers:
        - name: main
          image: busybox:1.37
          command: [sleep, '1200']
          resources:
            requests:
              cpu: 2
              memory: 16Gi
            limits:
              nvidia.com/gpu: 4
