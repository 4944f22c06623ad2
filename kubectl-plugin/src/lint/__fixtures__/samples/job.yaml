apiVersion: batch/v1
kind: Job
metadata:
  name: train
  labels:
    team: vision
spec:
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: trainer:1
          imagePullPolicy: Always
          env:
            - name: DEBUG
              value: 'on'
          resources:
            requests:
              cpu: 0.5
              memory: 1Gi
            limits:
              memory: 2Gi
              nvidia.com/gpu: 1
          volumeMounts:
            - name: settings
              mountPath: /etc/train
      volumes:
        - name: settings
          configMap:
            name: train
            defaultMode: 0644
