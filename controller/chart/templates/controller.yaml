{{- if not (or .Values.queue.enabled .Values.rollouts.enabled) }}
{{- fail "queue.enabled and rollouts.enabled are both false, which leaves nothing to install" }}
{{- end }}
{{- if and .Values.lookOnly (not .Values.queue.enabled) }}
{{- fail "lookOnly watches the queue, so it needs queue.enabled" }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mcad-controller
  namespace: {{ .Release.Namespace }}
  {{- if .Values.lookOnly }}
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
  {{- else }}
  {{- /* Its tokens must last until the controller has untainted the nodes. */}}
  {{- include "mcad.keptMetadata" . | nindent 2 }}
  {{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mcad-controller
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "mcad.labels" . | nindent 4 }}
spec:
  replicas: {{ ternary 1 .Values.replicas .Values.lookOnly }}
  selector:
    matchLabels:
      {{- include "mcad.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "mcad.selector" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: mcad-controller
      # The image names its user, so that OpenShift can choose another.
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: controller
          image: {{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            {{- include "mcad.flags" . | nindent 12 }}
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
      {{- if or .Values.rollouts.prometheusTokenSecret .Values.rollouts.prometheusCaConfigMap }}
          volumeMounts:
            - { name: prometheus, mountPath: /etc/mcad/prometheus, readOnly: true }
      volumes:
        # Optional, so that a missing one holds queries and not the whole controller.
        - name: prometheus
          projected:
            sources:
              {{- with .Values.rollouts.prometheusTokenSecret }}
              - secret:
                  name: {{ quote . }}
                  optional: true
                  items: [{ key: token, path: token }]
              {{- end }}
              {{- with .Values.rollouts.prometheusCaConfigMap }}
              - configMap:
                  name: {{ quote . }}
                  optional: true
                  items: [{ key: ca.crt, path: ca.crt }]
              {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "mcad.selector" $ | nindent 14 }}
        {{- end }}
        {{- end }}
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with index $.Values $field }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
