# The whole service: docker compose up --build --scale worker=8
# The dashboard is on port 8000, Grafana on 3000 and Prometheus on 9090, all on loopback.
# docs/deployment.md lists the variables, which may be put in a .env file beside this one.
#
# Configuration is copied into the images, not mounted: a container's user cannot read the files of
# a clone that is private to its owner.

name: winnable

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-winnable: &winnable
  <<: *service
  build:
    context: .
    dockerfile: services/Dockerfile
    args:
      BASE: ${WINNABLE_PYTHON_IMAGE:-python:3.11-slim}
  init: true
  depends_on:
    redis:
      condition: service_healthy

x-environment: &environment
  WINNABLE_REDIS_URL: redis://:${WINNABLE_REDIS_PASSWORD:-}@redis:6379/0
  # An empty value leaves a setting at its default.
  WINNABLE_LOG_LEVEL: ${WINNABLE_LOG_LEVEL:-}
  WINNABLE_LEASE_SECONDS: ${WINNABLE_LEASE_SECONDS:-}
  WINNABLE_CHUNK_SECONDS: ${WINNABLE_CHUNK_SECONDS:-}

x-healthcheck: &healthcheck
  interval: 15s
  timeout: 10s
  retries: 3
  # Time for Redis to load a large file, or for a worker to compile an engine for a new CPU.
  start_period: 5m

services:
  redis:
    <<: *service
    build:
      context: .
      dockerfile: services/redis/Dockerfile
      args:
        BASE: ${WINNABLE_REDIS_IMAGE:-redis:7.4}
    command:
      - sh
      - /etc/redis/start-redis.sh
      - /data
      - redis-server
      - /etc/redis/redis.conf
      - --maxmemory
      - ${WINNABLE_REDIS_MAXMEMORY:-2gb}
      - --requirepass
      - ${WINNABLE_REDIS_PASSWORD:-}
    environment:
      # Left unset without a password, since redis-cli would send an empty one and be refused.
      - REDISCLI_AUTH${WINNABLE_REDIS_PASSWORD:+=}${WINNABLE_REDIS_PASSWORD:-}
    volumes:
      - redis:/data
    healthcheck:
      <<: *healthcheck
      # While Redis loads its file, redis-cli prints an error and still succeeds.
      test: [CMD-SHELL, "redis-cli -p 6379 ping | grep -q PONG"]
      interval: 3s
    stop_grace_period: 1m

  api:
    <<: *winnable
    # Open inside the stack's network. The gateway publishes it, on loopback only.
    command: [winnable, api, --host, 0.0.0.0, --port, "8000", --allow-open, --wait-for-redis]
    environment:
      <<: *environment
      WINNABLE_API_TOKEN: ${WINNABLE_API_TOKEN:-}
      WINNABLE_PUBLIC_READ: ${WINNABLE_PUBLIC_READ:-}
      WINNABLE_NOTIFY_HOSTS: ${WINNABLE_NOTIFY_HOSTS:-}
      WINNABLE_API_ALLOWED_HOSTS: api,${WINNABLE_API_ALLOWED_HOSTS:-}
      WINNABLE_API_PROCESSES: ${WINNABLE_API_PROCESSES:-}
      WINNABLE_MAX_BODY_BYTES: ${WINNABLE_MAX_BODY_BYTES:-}
      WINNABLE_MAX_RESULT_BYTES: ${WINNABLE_MAX_RESULT_BYTES:-}
      WINNABLE_MAX_OPEN_JOBS: ${WINNABLE_MAX_OPEN_JOBS:-}
      WINNABLE_MAX_OPEN_SOLVES: ${WINNABLE_MAX_OPEN_SOLVES:-}
      WINNABLE_SOLVE_WAIT_SECONDS: ${WINNABLE_SOLVE_WAIT_SECONDS:-}
    deploy:
      replicas: ${WINNABLE_API_REPLICAS:-1}
    healthcheck:
      <<: *healthcheck
      test: [CMD, python, /opt/winnable/health.py, api, "8000"]

  # Only one container can hold a port, so this one holds it for all the API's replicas.
  gateway:
    <<: *service
    build:
      context: services/gateway
      args:
        BASE: ${WINNABLE_HAPROXY_IMAGE:-haproxy:3.2}
    ports:
      - 127.0.0.1:${WINNABLE_API_PORT:-8000}:8000
    depends_on: [api]
    healthcheck:
      <<: *healthcheck
      test: [CMD, bash, -c, ": < /dev/tcp/127.0.0.1/8000"]

  worker:
    <<: *winnable
    # One core each, so that --scale worker=N means N cores.
    command: [winnable, worker, --processes, "${WINNABLE_WORKER_PROCESSES:-1}", --wait-for-redis]
    environment: *environment
    deploy:
      replicas: ${WINNABLE_WORKERS:-1}
    healthcheck:
      <<: *healthcheck
      test: [CMD, python, /opt/winnable/health.py, worker]
      interval: 1m
      # The check takes over a second of CPU, and shares the container's quota with the solver.
      timeout: 50s

  prometheus:
    <<: *service
    build:
      context: services/prometheus
      args:
        BASE: ${WINNABLE_PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=0.0.0.0:9090
    volumes:
      - prometheus:/prometheus
    ports:
      - 127.0.0.1:${WINNABLE_PROMETHEUS_PORT:-9090}:9090
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  grafana:
    <<: *service
    build:
      context: services/grafana
      args:
        BASE: ${WINNABLE_GRAFANA_IMAGE:-grafana/grafana:12.1.0}
    environment:
      # A read-only view with no accounts, and so no default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/winnable.json
    ports:
      - 127.0.0.1:${WINNABLE_GRAFANA_PORT:-3000}:3000
    depends_on: [prometheus]
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]

volumes:
  redis:
  prometheus:
