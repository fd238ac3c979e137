global:
  # Long enough for the API to give up on a silent Redis and say so within a scrape.
  scrape_interval: 10s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

# Only the API is scraped: it reads the whole fleet's figures from the ledger.
scrape_configs:
  - job_name: winnable
    static_configs:
      - targets: ["api:8000"]
