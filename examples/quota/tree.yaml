# Two teams share 8 GPUs. Each is owed 4, and may borrow what the other leaves idle.
apiVersion: v1
kind: Namespace
metadata:
  name: vision
---
apiVersion: v1
kind: Namespace
metadata:
  name: speech
---
# The root has no parent, and is a ceiling for all.
apiVersion: quota.codeflare.dev/v1alpha1
kind: QuotaSubtree
metadata:
  name: root
  namespace: mcad-system
  labels:
    tree: teams
spec:
  children:
    - name: cluster
      quotas:
        requests:
          nvidia.com/gpu: 8
---
apiVersion: quota.codeflare.dev/v1alpha1
kind: QuotaSubtree
metadata:
  name: teams
  namespace: mcad-system
  labels:
    tree: teams
spec:
  parent: cluster
  children:
    - name: vision
      namespaces: [vision]
      quotas:
        requests:
          nvidia.com/gpu: 4
    - name: speech
      namespaces: [speech]
      quotas:
        requests:
          nvidia.com/gpu: 4
    # For all other namespaces. It is owed nothing, so its work always borrows.
    - name: default
