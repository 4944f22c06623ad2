apiVersion: v2
name: mcad
description: A job queue and canary roll-outs of node agents for shared Kubernetes clusters
type: application
version: 0.1.0
appVersion: 0.1.0
# ValidatingAdmissionPolicy is stable from 1.30 on.
kubeVersion: '>=1.30.0-0'
