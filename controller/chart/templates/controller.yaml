{{- if not (or .Values.queue.enabled .Values.rollouts.enabled) }}
{{- fail "queue.enabled and rollouts.enabled are both false, which leaves nothing to install" }}
{{- end }}
{{- $requirePolicy := true }}
{{- range list .Values.queue .Values.rollouts }}
{{- if and .enabled (not .requirePolicy) }}
{{- $requirePolicy = false }}
{{- end }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mcad-controller
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mcad-controller-lease
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [mcad-controller]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mcad-controller-lease
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mcad-controller-lease
subjects:
  {{- include "mcad.controllerSubject" . | nindent 2 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mcad-controller
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "mcad.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "mcad.selector" . | nindent 8 }}
    spec:
      serviceAccountName: mcad-controller
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: controller
          image: {{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --log-level={{ .Values.logLevel }}
            - --enable-queue={{ .Values.queue.enabled }}
            - --enable-rollouts={{ .Values.rollouts.enabled }}
            - --require-policy={{ $requirePolicy }}
            - --trust-existing-wrappers={{ .Values.queue.trustExistingWrappers }}
            - --trust-existing-rollouts={{ .Values.rollouts.trustExistingRollouts }}
            {{- range .Values.extraArgs }}
            - {{ . | quote }}
            {{- end }}
          ports:
            - name: metrics
              containerPort: 8080
            - name: health
              containerPort: 8081
          livenessProbe:
            httpGet:
              path: /healthz
              port: health
            timeoutSeconds: 5
          readinessProbe:
            httpGet:
              path: /readyz
              port: health
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          terminationMessagePolicy: FallbackToLogsOnError
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with index $.Values $field }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
