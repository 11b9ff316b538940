# Prometheus alert rules for Named Locks. The thresholds suit short holds; adjust them to your locks.
groups:
  - name: named-locks
    rules:
      - alert: NamedLockWaitsAreLong
        expr: histogram_quantile(0.99, sum by (job, name, le) (rate(named_lock_wait_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than 1% of requests wait over a second for {{ $labels.name }}.

      - alert: NamedLockHoldsAreLong
        expr: histogram_quantile(0.99, sum by (job, name, le) (rate(named_lock_hold_seconds_bucket[5m]))) > 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than 1% of holds of {{ $labels.name }} last over five seconds.

      - alert: NamedLockIsStuck
        expr: max by (job, instance, name) (named_lock_oldest_hold_seconds) > 120
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has held {{ $labels.name }} for over two minutes. Its log has the holder's stack."

      - alert: NamedLockQueueIsDeep
        expr: sum by (job, name) (named_lock_waiting) > 100
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 100 requests wait for {{ $labels.name }}.

      # Rounds are left out: all but one node skip each of them by design.
      - alert: NamedLockIsOnlySkipped
        expr: |
          sum by (job, name) (increase(named_lock_skipped_total[15m])) > 0
            unless sum by (job, name) (increase(named_lock_wait_seconds_count{outcome="acquired"}[15m])) > 0
            unless on (job, name) named_lock_round_last_success_seconds
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Work under {{ $labels.name }} is tried but has not run on any node for 15 minutes.

      - alert: NamedLockRequestsFail
        expr: sum by (job, name, outcome) (increase(named_lock_wait_seconds_count{outcome=~"timeout|error"}[5m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Requests for {{ $labels.name }} end with outcome {{ $labels.outcome }}.

      - alert: NamedLockWasLost
        expr: sum by (job, name) (increase(named_lock_hold_seconds_count{outcome="lost"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A holder lost {{ $labels.name }}. Its work may be half done.

      - alert: NamedLockDeadlock
        expr: sum by (job, name) (increase(named_lock_wait_seconds_count{outcome="deadlock"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A request for {{ $labels.name }} was failed to break a deadlock.

      # A round that has never succeeded is counted from the start of its oldest node.
      - alert: NamedLockRoundIsOverdue
        expr: |
          time() - (
            max by (job, name) (named_lock_round_last_success_seconds > 0)
              or min by (job, name) (named_lock_round_last_success_seconds + on (job, instance) group_left process_start_time_seconds)
          ) > 2 * max by (job, name) (named_lock_round_period_seconds) + 60
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Round {{ $labels.name }} has not succeeded on any node for over two periods.
