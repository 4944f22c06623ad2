# A Prometheus rule file. docs/alerts.md says what to do about each alert.
# Every replica reports the gauges, hence `max`.
groups:
  - name: mcad-controller
    rules:
      - alert: McadNoLeader
        expr: absent(mcad_leader == 1)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No mcad controller leads, so nothing is admitted or rolled out.
      - alert: McadCacheStale
        expr: max by (instance) (mcad_cache_stale) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The mcad controller {{ $labels.instance }} cannot watch the API server.
      - alert: McadWritesFailing
        expr: max(mcad_api_writes_failing) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The writes of the mcad controller are failing.

  - name: mcad-queue
    rules:
      - alert: McadPolicyMissing
        expr: max(mcad_queue_waiting{reason="PolicyMissing"}) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The admission policy is not in force, so no wrapper is dispatched.
      - alert: McadWrappersPredatePolicy
        expr: max(mcad_queue_waiting{reason="PredatesPolicy"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Wrappers older than the admission policy ({{ $value }}) wait for an admin.
      - alert: McadQuotaTreeBroken
        expr: max by (tree) (mcad_quota_problems) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The quota tree {{ $labels.tree }} has a problem.
      - alert: McadManyPreemptions
        expr: sum by (cause) (increase(mcad_preemptions_total[15m])) > 30
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Over two wrappers a minute are being preempted ({{ $labels.cause }}).
      - alert: McadQueuePassSlow
        expr: >-
          sum(rate(mcad_queue_pass_duration_seconds_sum[10m]))
          / sum(rate(mcad_queue_pass_duration_seconds_count[10m])) > 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A pass over the queue takes {{ $value | humanizeDuration }}.

  - name: mcad-members
    rules:
      - alert: McadMemberNotReady
        expr: max by (member) (mcad_member_ready) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The member cluster {{ $labels.member }} is not ready, so it gets no new work.

  - name: mcad-rollouts
    rules:
      - alert: McadCanaryFailed
        expr: max by (namespace, name) (ers_status_canary_failed) == 1
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: The canary {{ $labels.namespace }}/{{ $labels.name }} has failed.
      - alert: McadCanaryPaused
        expr: max by (namespace, name) (eds_status_canary_paused) == 1
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: The canary of {{ $labels.namespace }}/{{ $labels.name }} has been paused for an hour.
      - alert: McadUpdateFailed
        expr: max by (namespace, name, reason) (eds_status_stalled{reason=~"UpdateFailed|NodesNotRestored"}) == 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: An update of {{ $labels.namespace }}/{{ $labels.name }} has left nodes broken ({{ $labels.reason }}).
      - alert: McadRolloutStalled
        expr: max by (namespace, name, reason) (eds_status_stalled{reason!~"UpdateFailed|NodesNotRestored|CanaryFailed|CanaryPaused"}) == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The roll-out {{ $labels.namespace }}/{{ $labels.name }} needs a person ({{ $labels.reason }}).
      - alert: McadRolloutWaiting
        # A running canary ends by its own clock. The reason is left out, since a change of it is no progress.
        expr: >-
          max by (namespace, name) (eds_status_reconciling{reason!~"CanaryRunning|CanaryPaused"}) == 1
          unless max by (namespace, name) (changes(eds_status_uptodate[10m])) > 0
        for: 6h
        labels: { severity: warning }
        annotations:
          summary: The roll-out {{ $labels.namespace }}/{{ $labels.name }} has updated no node for six hours.
      - alert: McadAgentUnavailable
        # In a healthy update some pods are always being replaced, but the count of updated nodes moves.
        expr: >-
          max by (namespace, name) (eds_status_desired - eds_status_available - eds_status_ignored_unresponsive_nodes) > 0
          unless max by (namespace, name) (delta(eds_status_uptodate[15m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.namespace }}/{{ $labels.name }} has no available pod on some working nodes ({{ $value }}).'
