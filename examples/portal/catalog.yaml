apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: research
  description: Trains and evaluates the models.
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: platform
  description: Runs the cluster and its node agents.
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata:
  name: guest
spec:
  memberOf: [research, platform]
---
# Found by its id: pretrain, finetune and hotfix in examples/queue have it as a label.
apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: language-model
  description: Pre-training and fine-tuning of the language model.
  annotations:
    backstage.io/kubernetes-id: language-model
spec:
  type: service
  lifecycle: production
  owner: research
---
# Found by a selector, and only in one namespace: embed and evaluate in examples/queue.
apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: search-index
  description: Embeds the documents and evaluates the results.
  annotations:
    backstage.io/kubernetes-namespace: default
    backstage.io/kubernetes-label-selector: app.kubernetes.io/part-of=search
spec:
  type: service
  lifecycle: production
  owner: research
---
# Found by its id: the ExtendedDaemonSet in examples/canary.
apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: node-agent
  description: The agent that runs on every node.
  annotations:
    backstage.io/kubernetes-id: node-agent
spec:
  type: service
  lifecycle: production
  owner: platform
