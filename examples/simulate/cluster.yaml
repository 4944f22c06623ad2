# Eight nodes of eight GPUs, for: kubectl mcad simulate -f examples/simulate
apiVersion: mcad.dev/v1alpha1
kind: SimulatedCluster
nodes:
  - name: gpu
    count: 8
    allocatable:
      nvidia.com/gpu: 8
      cpu: 96
      memory: 768Gi
