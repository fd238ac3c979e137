apiVersion: 1
providers:
  - name: winnable
    type: file
    options:
      path: /etc/grafana/dashboards
