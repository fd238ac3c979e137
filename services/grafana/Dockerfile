ARG BASE=grafana/grafana:12.1.0
FROM $BASE
# The base image's user, grafana.
COPY --chown=472 provisioning /etc/grafana/provisioning
COPY --chown=472 dashboards /etc/grafana/dashboards
