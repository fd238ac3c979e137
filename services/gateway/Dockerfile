ARG BASE=haproxy:3.2
FROM $BASE
COPY --chown=haproxy haproxy.cfg /usr/local/etc/haproxy/
# The base image's signal waits for every open connection, and a dashboard keeps one.
STOPSIGNAL SIGTERM
