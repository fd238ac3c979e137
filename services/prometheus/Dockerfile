ARG BASE=prom/prometheus:v3.5.0
FROM $BASE
# The base image's user, nobody.
COPY --chown=65534 *.yml /etc/prometheus/
