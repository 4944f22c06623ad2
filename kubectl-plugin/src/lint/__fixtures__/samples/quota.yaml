apiVersion: quota.codeflare.dev/v1alpha1
kind: QuotaSubtree
metadata:
  name: top
  namespace: kube-system # root
  labels: { tree: teams }
spec:
  children:
    - name: all
      quotas:
        requests: { cpu: 100 }
---
apiVersion: quota.codeflare.dev/v1alpha1
kind: QuotaSubtree
metadata:
  name: leaves
  namespace: kube-system
  labels:
    tree: teams
spec:
  parent: all
  children:
    - name: vision
      namespaces: [default]
      quotas:
        hardLimit: true
        requests:
          cpu: 60
    - name: speech
      quotas:
        requests: { cpu: 70 }
