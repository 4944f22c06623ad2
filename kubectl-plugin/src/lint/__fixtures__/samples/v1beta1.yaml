apiVersion: workload.codeflare.dev/v1beta1
kind: AppWrapper
metadata:
  name: serve
  namespace: default
  labels:
    teams: vision
spec:
  priority: 5
  service: { spec: {} }
  schedulingSpec:
    minAvailable: 2
  resources:
    Items: []
    metadata: {}
    GenericItems:
      - replica: 1
        custompodresources:
          - replicas: 2
            requests: { cpu: 500m, memory: 0Mi, nvidia.com/gpu: 0 }
        generictemplate:
          apiVersion: apps/v1
          kind: Deployment
          metadata:
            name: web
            creationTimestamp: null
          spec:
            replicas: 2 # pods
            selector:
              matchLabels: { app: web }
            template:
              metadata:
                labels: { app: web }
              spec:
                containers:
                  - name: main
                    image: web:1
                    resources:
                      requests: { cpu: 0.5 }
      - generictemplate:
          apiVersion: v1
          kind: Secret
          metadata: { name: token }
          data: { key: aGk= }
