# Lets workers on other machines join, by publishing Redis behind TLS and a password:
#   docker compose -f compose.yaml -f services/compose.remote-workers.yaml up
# docs/deployment.md has the steps.

services:
  redis:
    command:
      - sh
      - /etc/redis/start.sh
      - /data
      - redis-server
      - /etc/redis/redis.conf
      - --maxmemory
      - ${WINNABLE_REDIS_MAXMEMORY:-2gb}
      - --requirepass
      - ${WINNABLE_REDIS_PASSWORD:?a published Redis needs a password}
      - --tls-port
      - "6380"
      - --tls-cert-file
      - /etc/redis-tls/redis.crt
      - --tls-key-file
      - /etc/redis-tls/redis.key
      - --tls-auth-clients
      - "no"
    volumes:
      - ${WINNABLE_REDIS_TLS_DIR:?name the folder of redis.crt and redis.key}:/etc/redis-tls:ro
    ports:
      - "6380:6380"
