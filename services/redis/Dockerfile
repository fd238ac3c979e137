# Redis with the ledger's settings and scripts. Build it from the repository's root.

ARG BASE=redis:7.4
FROM $BASE
COPY --chown=redis services/redis/redis.conf shared/winnable/ledger/*-redis.sh /etc/redis/
# A copy of the repository that went through Windows may have its line ends, which sh cannot read.
RUN sed -i 's/\r$//' /etc/redis/*.sh
# The base image gives up root by itself only when the command is redis-server.
USER redis
