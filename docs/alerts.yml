# Example alert rules for the output of "amaze metrics", for a tuning run that is scheduled once a day.
groups:
  - name: amaze
    rules:
      - alert: AmazeMetricsMissing
        expr: absent(amaze_up) or amaze_up == 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: 'amaze metrics cannot read the database {{ $labels.database }}. Run it by hand to see why.'

      - alert: AmazeNightMissed
        expr: time() - amaze_night_start_timestamp_seconds > 26 * 3600
        labels: {severity: warning}
        annotations:
          summary: 'No tuning run has started in {{ $labels.database }} for 26 hours. Check its schedule.'

      - alert: AmazeNightFailed
        expr: amaze_night_outcome{outcome=~"failed|interrupted|blind|outside window"} == 1
        labels: {severity: warning}
        annotations:
          summary: 'The last tuning run in {{ $labels.database }} ended as "{{ $labels.outcome }}". See amaze.status.'

      # One incomplete run is usual, since the next one continues its work.
      - alert: AmazeNoNightDone
        expr: >
          time() - amaze_night_success_timestamp_seconds > 3 * 86400
          or (amaze_night_start_timestamp_seconds offset 3d unless amaze_night_success_timestamp_seconds)
        labels: {severity: warning}
        annotations:
          summary: 'No tuning run has completed its work in {{ $labels.database }} for 3 days. See amaze.journal.'

      - alert: AmazeOverBudget
        expr: amaze_owned_bytes > amaze_budget_bytes
        for: 26h
        labels: {severity: warning}
        annotations:
          summary: 'The indexes of amaze in {{ $labels.database }} exceed its budget. See amaze.journal.'

      - alert: AmazeLowCoverage
        expr: amaze_workload_planned_ratio < 0.8
        for: 26h
        labels: {severity: info}
        annotations:
          summary: 'amaze can plan only {{ $value | humanizePercentage }} of workload time in {{ $labels.database }}.'

      - alert: AmazeHarmfulIndex
        expr: amaze_indexes{verdict="harmed"} > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: 'An index that amaze may not drop has made {{ $labels.database }} slower. See amaze.indexes.'

      - alert: AmazeApprovalWanted
        expr: amaze_held_saving_predicted_ratio > 0.05
        for: 26h
        labels: {severity: info}
        annotations:
          summary: 'Indexes that wait for approval would save time in {{ $labels.database }}. See amaze.held.'
