# Lets workers on other machines join, by publishing Redis behind TLS and a password.
# docs/deployment.md has the steps.

services:
  redis:
    command:
      - sh
      - /etc/redis/start-redis.sh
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
      - /run/secrets/redis.crt
      - --tls-key-file
      - /run/secrets/redis.key
      - --tls-auth-clients
      - "no"
    # File by file, so that their folder can be closed to all other users of the machine.
    secrets: [redis.crt, redis.key]
    ports:
      - ${WINNABLE_REDIS_TLS_ADDRESS:-}${WINNABLE_REDIS_TLS_ADDRESS:+:}6380:6380

secrets:
  redis.crt:
    file: ${WINNABLE_REDIS_TLS_DIR:?name the folder of redis.crt and redis.key}/redis.crt
  redis.key:
    file: ${WINNABLE_REDIS_TLS_DIR}/redis.key
