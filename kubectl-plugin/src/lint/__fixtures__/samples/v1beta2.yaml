apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata:
  name: torch
  annotations:
    mcad.dev/priority: '5'
    workload.codeflare.dev.appwrapper/retryLimit: '2'
spec:
  components:
    - podSets:
        - path: template.spec.pytorchReplicaSpecs.Worker.template
          replicas: 3
      template:
        apiVersion: kubeflow.org/v1
        kind: PyTorchJob
        metadata:
          name: workers
        spec:
          pytorchReplicaSpecs:
            Worker:
              replicas: 3 # workers
              template:
                spec:
                  containers:
                    - name: pytorch
                      image: torch:2
                      resources:
                        limits: { nvidia.com/gpu: 1 }
