# Unit tests of the alert rules, for `promtool test rules`. A value stands for one minute.
rule_files:
  - ../../services/prometheus/alerts.yml
evaluation_interval: 1m

tests:
  - name: only the job that stands still is stalled, and once for all replicas
    interval: 1m
    input_series:
      - {series: 'winnable_workers{instance="a"}', values: 2x40}
      - {series: 'winnable_job_remaining_deals{instance="a",job_id="still",variant="agnes"}', values: 900 500x24 499-1x14}
      - {series: 'winnable_job_remaining_deals{instance="b",job_id="still",variant="agnes"}', values: 900 500x24 499-1x14}
      - {series: 'winnable_job_remaining_deals{instance="a",job_id="slow",variant="agnes"}', values: 900x10 899x10 898x10 897x10}
      - {series: 'winnable_job_remaining_deals{instance="a",job_id="new",variant="agnes"}', values: _x15 70x10 stale}
      - {series: 'winnable_job_remaining_deals{instance="a",job_id="ended",variant="agnes"}', values: 70x10 stale}
    alert_rule_test:
      - {eval_time: 15m, alertname: WinnableJobStalled}
      - eval_time: 20m
        alertname: WinnableJobStalled
        exp_alerts:
          - exp_labels: {severity: warning, job_id: still, variant: agnes}
            exp_annotations:
              summary: Job still has finished no deal for 15 minutes.
              description: Workers are live. Read the job's notice and the workers' logs.
      - {eval_time: 27m, alertname: WinnableJobStalled}

  - name: a job that fails raises an alert for a while, and one that is done raises none
    interval: 1m
    input_series:
      - {series: 'winnable_jobs_ended_total{state="failed"}', values: 0x9 1x30}
      - {series: 'winnable_jobs_ended_total{state="done"}', values: 0+1x40}
    alert_rule_test:
      - {eval_time: 9m, alertname: WinnableJobFailed}
      - eval_time: 11m
        alertname: WinnableJobFailed
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A job has failed in the last 15 minutes.
              description: List the failed jobs, and read their errors.
      - {eval_time: 30m, alertname: WinnableJobFailed}

  - name: work without workers raises its own alert, and not the stalled one too
    interval: 1m
    input_series:
      - {series: winnable_workers, values: 0x30 1x5}
      - {series: winnable_open_jobs, values: 0x5 1x30}
      - {series: winnable_open_solves, values: 0x35}
      - {series: 'winnable_job_remaining_deals{job_id="waiting",variant="agnes"}', values: _x6 70x30}
    alert_rule_test:
      - {eval_time: 5m, alertname: WinnableNoWorkers}
      - {eval_time: 7m, alertname: WinnableNoWorkers}
      - eval_time: 9m
        alertname: WinnableNoWorkers
        exp_alerts: &no_workers
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Work is waiting and no worker is live.
              description: Start a worker. No finished work is lost meanwhile.
      - {eval_time: 29m, alertname: WinnableJobStalled}
      - {eval_time: 32m, alertname: WinnableNoWorkers}

  - name: a single deal is work too
    interval: 1m
    input_series:
      - {series: winnable_workers, values: 0x5}
      - {series: winnable_open_jobs, values: 0x5}
      - {series: winnable_open_solves, values: 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: WinnableNoWorkers, exp_alerts: *no_workers}

  - name: a restart of Redis or the API passes, and an outage does not
    interval: 1m
    input_series:
      - {series: 'winnable_redis_up{instance="a"}', values: 1 0 1 0 0 0 1}
      - {series: 'up{job="winnable",instance="b"}', values: 1 0 1 0 0 0 1}
      - {series: 'up{job="other",instance="c"}', values: 0x6}
    alert_rule_test:
      - {eval_time: 1m, alertname: WinnableRedisDown}
      - {eval_time: 1m, alertname: WinnableApiDown}
      - eval_time: 5m
        alertname: WinnableRedisDown
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: The API at a cannot use Redis.
              description: The API answers 503. Jobs resume by themselves once Redis is back.
      - eval_time: 5m
        alertname: WinnableApiDown
        exp_alerts:
          - exp_labels: {severity: critical, job: winnable, instance: b}
            exp_annotations:
              summary: Prometheus cannot scrape the API at b.
              description: Workers carry on without it, but nobody can submit or watch a job.
      - {eval_time: 6m, alertname: WinnableRedisDown}
