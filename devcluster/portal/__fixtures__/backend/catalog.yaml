apiVersion: backstage.io/v1alpha1
kind: Group
metadata: { name: team-a }
spec: { type: team, children: [], members: [owner] }
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata: { name: owner }
spec: { memberOf: [team-a] }
---
# team-a's entity, which points at team-b's work.
apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: pretender
  annotations:
    backstage.io/kubernetes-id: theirs
    backstage.io/kubernetes-namespace: team-b
spec: { type: service, lifecycle: production, owner: team-a }
