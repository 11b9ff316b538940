# promtool test rules docs/monitoring/alerts.test.yml
# In each test the name "bad" must raise its alert, and no other name any.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: long waits and holds
    interval: 1m
    input_series:
      - {series: 'named_lock_wait_seconds_bucket{job="j",name="bad",le="1.0"}', values: 0+90x30}
      - {series: 'named_lock_wait_seconds_bucket{job="j",name="bad",le="2.5"}', values: 0+100x30}
      - {series: 'named_lock_wait_seconds_bucket{job="j",name="bad",le="+Inf"}', values: 0+100x30}
      - {series: 'named_lock_wait_seconds_bucket{job="j",name="good",le="1.0"}', values: 0+100x30}
      - {series: 'named_lock_wait_seconds_bucket{job="j",name="good",le="+Inf"}', values: 0+100x30}
      - {series: 'named_lock_hold_seconds_bucket{job="j",name="bad",le="5.0"}', values: 0+90x30}
      - {series: 'named_lock_hold_seconds_bucket{job="j",name="bad",le="10.0"}', values: 0+100x30}
      - {series: 'named_lock_hold_seconds_bucket{job="j",name="bad",le="+Inf"}', values: 0+100x30}
      - {series: 'named_lock_hold_seconds_bucket{job="j",name="idle",le="5.0"}', values: 7+0x30}
      - {series: 'named_lock_hold_seconds_bucket{job="j",name="idle",le="+Inf"}', values: 9+0x30}
    alert_rule_test:
      - {eval_time: 5m, alertname: NamedLockWaitsAreLong, exp_alerts: []}
      - eval_time: 20m
        alertname: NamedLockWaitsAreLong
        exp_alerts:
          - exp_labels: {job: j, name: bad, severity: warning}
            exp_annotations: {summary: More than 1% of requests wait over a second for bad.}
      - eval_time: 20m
        alertname: NamedLockHoldsAreLong
        exp_alerts:
          - exp_labels: {job: j, name: bad, severity: warning}
            exp_annotations: {summary: More than 1% of holds of bad last over five seconds.}

  - name: a stuck holder, and a queue that is deep only across nodes
    interval: 1m
    input_series:
      - {series: 'named_lock_oldest_hold_seconds{job="j",instance="a",name="bad"}', values: 0+60x30}
      - {series: 'named_lock_oldest_hold_seconds{job="j",instance="a",name="good"}', values: 3+0x30}
      - {series: 'named_lock_waiting{job="j",instance="a",name="bad"}', values: 60+0x30}
      - {series: 'named_lock_waiting{job="j",instance="b",name="bad"}', values: 60+0x30}
      - {series: 'named_lock_waiting{job="j",instance="a",name="burst"}', values: 0+0x8 500+0x20}
    alert_rule_test:
      - eval_time: 10m
        alertname: NamedLockIsStuck
        exp_alerts:
          - exp_labels: {job: j, instance: a, name: bad, severity: critical}
            exp_annotations: {summary: a has held bad for over two minutes. Its log has the holder's stack.}
      - eval_time: 10m
        alertname: NamedLockQueueIsDeep
        exp_alerts:
          - exp_labels: {job: j, name: bad, severity: warning}
            exp_annotations: {summary: Over 100 requests wait for bad.}

  - name: skips count only if no node runs the work, and never for a round
    interval: 1m
    input_series:
      - {series: 'named_lock_skipped_total{job="j",instance="a",name="bad"}', values: 0+1x30}
      - {series: 'named_lock_wait_seconds_count{job="j",instance="a",name="bad",outcome="acquired"}', values: 5+0x30}
      - {series: 'named_lock_skipped_total{job="j",instance="a",name="good"}', values: 0+1x30}
      - {series: 'named_lock_wait_seconds_count{job="j",instance="b",name="good",outcome="acquired"}', values: 0+1x30}
      - {series: 'named_lock_skipped_total{job="j",instance="a",name="round"}', values: 0+1x30}
      - {series: 'named_lock_round_last_success_seconds{job="j",instance="a",name="round"}', values: 0+60x30}
    alert_rule_test:
      - eval_time: 25m
        alertname: NamedLockIsOnlySkipped
        exp_alerts:
          - exp_labels: {job: j, name: bad, severity: warning}
            exp_annotations: {summary: Work under bad is tried but has not run on any node for 15 minutes.}

  - name: a single time-out, loss or deadlock is seen, and then forgotten
    interval: 1m
    input_series:
      - {series: 'named_lock_wait_seconds_count{job="j",name="bad",outcome="timeout"}', values: 0+0x5 1+0x25}
      - {series: 'named_lock_wait_seconds_count{job="j",name="bad",outcome="deadlock"}', values: 0+0x5 1+0x25}
      - {series: 'named_lock_hold_seconds_count{job="j",name="bad",outcome="lost"}', values: 0+0x5 1+0x25}
      - {series: 'named_lock_wait_seconds_count{job="j",name="good",outcome="acquired"}', values: 0+9x30}
      - {series: 'named_lock_hold_seconds_count{job="j",name="good",outcome="released"}', values: 0+9x30}
    alert_rule_test:
      - eval_time: 7m
        alertname: NamedLockRequestsFail
        exp_alerts:
          - exp_labels: {job: j, name: bad, outcome: timeout, severity: warning}
            exp_annotations: {summary: Requests for bad end with outcome timeout.}
      - eval_time: 7m
        alertname: NamedLockWasLost
        exp_alerts:
          - exp_labels: {job: j, name: bad, severity: warning}
            exp_annotations: {summary: A holder lost bad. Its work may be half done.}
      - eval_time: 7m
        alertname: NamedLockDeadlock
        exp_alerts:
          - exp_labels: {job: j, name: bad, severity: warning}
            exp_annotations: {summary: A request for bad was failed to break a deadlock.}
      - {eval_time: 25m, alertname: NamedLockWasLost, exp_alerts: []}

  - name: rounds that stopped succeeding or never did
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="j",instance="a"}', values: 1+0x30}
      - {series: 'process_start_time_seconds{job="j",instance="new"}', values: 1190+0x30}
      - {series: 'named_lock_round_last_success_seconds{job="j",instance="a",name="bad"}', values: 60+0x30}
      - {series: 'named_lock_round_period_seconds{job="j",instance="a",name="bad"}', values: 60+0x30}
      - {series: 'named_lock_round_last_success_seconds{job="j",instance="a",name="bad from the start"}', values: 0+0x30}
      - {series: 'named_lock_round_period_seconds{job="j",instance="a",name="bad from the start"}', values: 60+0x30}
      - {series: 'named_lock_round_last_success_seconds{job="j",instance="a",name="good"}', values: 0+0x30}
      - {series: 'named_lock_round_last_success_seconds{job="j",instance="new",name="good"}', values: 0+60x30}
      - {series: 'named_lock_round_period_seconds{job="j",instance="a",name="good"}', values: 60+0x30}
      - {series: 'named_lock_round_last_success_seconds{job="j",instance="new",name="just deployed"}', values: 0+0x30}
      - {series: 'named_lock_round_period_seconds{job="j",instance="new",name="just deployed"}', values: 60+0x30}
    alert_rule_test:
      - eval_time: 20m
        alertname: NamedLockRoundIsOverdue
        exp_alerts:
          - exp_labels: {job: j, name: bad, severity: critical}
            exp_annotations: {summary: Round bad has not succeeded on any node for over two periods.}
          - exp_labels: {job: j, name: bad from the start, severity: critical}
            exp_annotations: {summary: Round bad from the start has not succeeded on any node for over two periods.}
