# A day of small jobs, and two that need the whole cluster.
apiVersion: mcad.dev/v1alpha1
kind: SimulatedWorkload
jobs:
  - name: check
    count: 280
    every: 5m
    runTime: 15m
    timeLimit: 20m
    requests: { nvidia.com/gpu: 2, cpu: 16 }
  - name: tune
    count: 32
    every: 45m
    runTime: 2h30m
    timeLimit: 3h
    requests: { nvidia.com/gpu: 8, cpu: 64 }
  - name: pretrain
    submitAt: 3h10m
    count: 2
    every: 10h
    runTime: 2h
    timeLimit: 2h30m
    pods: 8
    requests: { nvidia.com/gpu: 8, cpu: 64 }
  - name: hotfix
    submitAt: 6h
    runTime: 30m
    priority: 10
    pods: 2
    requests: { nvidia.com/gpu: 8, cpu: 64 }
