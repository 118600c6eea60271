rule_files: [../../../../../../../docs/alerts.yml]
evaluation_interval: 1h
tests:
  # The database "well" has a good run every day, and "ill" has every fault.
  - interval: 1h
    input_series:
      - {series: 'amaze_up{database="well"}', values: 1x80}
      - {series: 'amaze_night_start_timestamp_seconds{database="well"}', values: 0x23 86400x23 172800x23 259200x23}
      - {series: 'amaze_night_success_timestamp_seconds{database="well"}', values: 0x23 86400x23 172800x23 259200x23}
      - {series: 'amaze_night_outcome{database="well",outcome="done"}', values: 1x80}
      - {series: 'amaze_night_outcome{database="well",outcome="failed"}', values: 0x80}
      - {series: 'amaze_owned_bytes{database="well"}', values: 10x80}
      - {series: 'amaze_budget_bytes{database="well"}', values: 10x80}
      - {series: 'amaze_workload_planned_ratio{database="well"}', values: 0.9x80}
      - {series: 'amaze_indexes{database="well",verdict="harmed"}', values: 0x80}
      - {series: 'amaze_held_saving_predicted_ratio{database="well"}', values: 0.01x80}
      - {series: 'amaze_up{database="ill"}', values: 0x80}
      - {series: 'amaze_night_start_timestamp_seconds{database="ill"}', values: 0x80}
      - {series: 'amaze_night_outcome{database="ill",outcome="failed"}', values: 1x80}
      - {series: 'amaze_owned_bytes{database="ill"}', values: 11x80}
      - {series: 'amaze_budget_bytes{database="ill"}', values: 10x80}
      - {series: 'amaze_workload_planned_ratio{database="ill"}', values: 0.6x80}
      - {series: 'amaze_indexes{database="ill",verdict="harmed"}', values: 1x80}
      - {series: 'amaze_held_saving_predicted_ratio{database="ill"}', values: 0.2x80}
      - {series: 'amaze_night_success_timestamp_seconds{database="once well"}', values: 0x80}
    promql_expr_test:
      - expr: count by (alertname, database) (ALERTS{alertstate="firing"})
        eval_time: 80h
        exp_samples:
          - {labels: '{alertname="AmazeMetricsMissing",database="ill"}', value: 1}
          - {labels: '{alertname="AmazeNightMissed",database="ill"}', value: 1}
          - {labels: '{alertname="AmazeNightFailed",database="ill"}', value: 1}
          - {labels: '{alertname="AmazeNoNightDone",database="ill"}', value: 1}
          - {labels: '{alertname="AmazeNoNightDone",database="once well"}', value: 1}
          - {labels: '{alertname="AmazeOverBudget",database="ill"}', value: 1}
          - {labels: '{alertname="AmazeLowCoverage",database="ill"}', value: 1}
          - {labels: '{alertname="AmazeHarmfulIndex",database="ill"}', value: 1}
          - {labels: '{alertname="AmazeApprovalWanted",database="ill"}', value: 1}

  - promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 2h
        exp_samples:
          - {labels: '{alertname="AmazeMetricsMissing"}', value: 1}
