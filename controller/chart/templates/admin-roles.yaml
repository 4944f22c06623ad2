{{- if not .Values.lookOnly }}
{{- /* None of these can write a status, and none joins the built-in `edit` or `admin`. */}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-admin
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels:
        mcad.dev/aggregate-to-admin: 'true'
---
# What `kubectl mcad` reads to explain a wait, and to check the installation.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-cluster-reader
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
    mcad.dev/aggregate-to-admin: 'true'
rules:
  - apiGroups: ['']
    resources: [nodes, pods, namespaces, resourcequotas, events]
    verbs: [get, list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    verbs: [get, list, watch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [mcad-controller]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [mcad-controller]
    verbs: [get, list, watch]
{{- if .Values.queue.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-quota-editor
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
    mcad.dev/aggregate-to-admin: 'true'
rules:
  - apiGroups: {{ include "mcad.quotaGroups" . }}
    resources: [quotasubtrees]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
---
# Adopting an object also takes the right to patch and delete it. That is left to `edit` in its
# namespace: across a cluster, it would be the right to run anything as anyone.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcad-adopter
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
    mcad.dev/aggregate-to-admin: 'true'
rules:
  - apiGroups: {{ include "mcad.wrapperGroups" . }}
    resources: [appwrappers/finalizers]
    verbs: [update]
{{- end }}
{{- end }}
