# Every API replica reports the same figures, so the rules take their max and never their sum.
groups:
  - name: winnable
    rules:
      - alert: WinnableJobStalled
        expr: |
          max by (job_id, variant) (winnable_job_remaining_deals > 0)
            == max by (job_id, variant) (winnable_job_remaining_deals offset 15m)
          and on () max(winnable_workers) > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: Job {{ $labels.job_id }} has finished no deal for 15 minutes.
          description: Workers are live. Read the job's notice and the workers' logs.

      - alert: WinnableJobFailed
        expr: max(increase(winnable_jobs_ended_total{state="failed"}[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: A job has failed in the last 15 minutes.
          description: List the failed jobs, and read their errors.

      - alert: WinnableNoWorkers
        expr: max(winnable_open_jobs + winnable_open_solves) > 0 and max(winnable_workers) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Work is waiting and no worker is live.
          description: Start a worker. No finished work is lost meanwhile.

      - alert: WinnableRedisDown
        expr: winnable_redis_up == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: The API at {{ $labels.instance }} cannot use Redis.
          description: The API answers 503. Jobs resume by themselves once Redis is back.

      # Without the API the other alerts have no data, and so would stay silent.
      - alert: WinnableApiDown
        expr: up{job="winnable"} == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Prometheus cannot scrape the API at {{ $labels.instance }}.
          description: Workers carry on without it, but nobody can submit or watch a job.
