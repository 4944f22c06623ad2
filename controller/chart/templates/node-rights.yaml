{{- if not .Values.lookOnly }}
{{- /* Nodes that were held under earlier values still have to be released. */}}
{{- $needed := and .Values.rollouts.enabled .Values.rollouts.privilegedNamespaces }}
{{- if not $needed }}
{{- range (lookup "v1" "Node" "" "").items }}
{{- range .spec.taints }}
{{- $needed = or $needed (eq .key "status-taint.cluster-autoscaler.kubernetes.io/mcad-rollout") }}
{{- end }}
{{- end }}
{{- end }}
{{- if $needed }}
{{- /*
Kept through an uninstall, so that the controller's last act can be to untaint the nodes.
Helm's uninstall reads "Keep" as "keep", and its upgrade does not: one that no longer needs
these rights removes them.
*/}}
{{- $metadata := include "mcad.keptMetadata" . | replace "resource-policy: keep" "resource-policy: Keep" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  # Lets the controller taint nodes. It exists with `rollouts.privilegedNamespaces`, or while a node is held.
  name: mcad-controller-nodes
  {{- $metadata | nindent 2 }}
rules:
  - apiGroups: ['']
    resources: [nodes]
    verbs: [get, list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcad-controller-nodes
  {{- $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: mcad-controller-nodes
subjects:
  {{- include "mcad.controllerSubject" . | nindent 2 }}
{{- end }}
{{- end }}
