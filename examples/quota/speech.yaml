# A plain Job for kubectl mcad fit and submit. It is within its team's quota, so with
# --preemption it takes back what another team has borrowed.
apiVersion: batch/v1
kind: Job
metadata:
  name: transcribe
  namespace: speech
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: busybox:1.37
          command: [sleep, '600']
          resources:
            limits:
              nvidia.com/gpu: 4
