# A shared deployment on a Linux host: Temporal, its UI, proofrun's database and one worker.
#
# Put PROOFRUN_HOST, PROOFRUN_DB_PASSWORD and TEMPORAL_DB_PASSWORD (`openssl rand -hex 24`) into infra/.env, with
# the worker's ARTEX and judge settings, and then:
#   docker compose --file infra/compose.yaml up --detach --build --wait
#   export TEMPORAL_ADDRESS=127.0.0.1:7233 DATABASE_URL=postgres://proofrun:PASSWORD@127.0.0.1:5432/proofrun
#
# Temporal and its UI ask nobody for a password, so every port stays on loopback. Another machine joins through a
# tunnel to ports 7233 and 5432, and starts only its worker, with `up --detach --build --no-deps worker`.
name: proofrun

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-postgres: &postgres
  <<: *service
  image: postgres:16.10-bookworm
  healthcheck:
    # Over TCP, because the server that initialises a new volume already answers on the socket.
    test: [CMD, pg_isready, --host, 127.0.0.1]
    interval: 5s
    retries: 24

services:
  temporal-db:
    <<: *postgres
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: &temporal-password ${TEMPORAL_DB_PASSWORD:?choose a password for the database of Temporal}
    volumes:
      - temporal-db:/var/lib/postgresql/data

  temporal:
    <<: *service
    # Creates or updates the schema and registers the namespace "default" as it starts.
    image: temporalio/auto-setup:1.29.1
    depends_on:
      temporal-db: { condition: service_healthy }
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: temporal-db
      POSTGRES_USER: temporal
      POSTGRES_PWD: *temporal-password
      # This cannot be changed once the database exists.
      NUM_HISTORY_SHARDS: 64
      DEFAULT_NAMESPACE_RETENTION: 720h
      # The image's sample attributes would take some of the few places that a namespace has.
      SKIP_ADD_CUSTOM_SEARCH_ATTRIBUTES: 'true'
    ports:
      - 127.0.0.1:${TEMPORAL_PORT:-7233}:7233
    healthcheck:
      test: [CMD, temporal, operator, namespace, describe, --namespace, default, --address, 'temporal:7233']
      interval: 5s
      retries: 60

  ui:
    <<: *service
    image: temporalio/ui:2.34.0
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      # It is served over plain HTTP.
      TEMPORAL_CSRF_COOKIE_INSECURE: 'true'
    ports:
      - 127.0.0.1:${TEMPORAL_UI_PORT:-8233}:8080

  # The record of every run. Temporal's history expires, so this is the volume to back up.
  db:
    <<: *postgres
    environment:
      POSTGRES_USER: proofrun
      POSTGRES_PASSWORD: &proofrun-password ${PROOFRUN_DB_PASSWORD:?choose a password for the database of proofrun}
    volumes:
      - db:/var/lib/postgresql/data
    ports:
      - 127.0.0.1:${PROOFRUN_DB_PORT:-5432}:5432

  worker:
    <<: *service
    build:
      context: ..
      dockerfile: infra/worker.Dockerfile
    command: [worker, --metrics, '127.0.0.1:${PROOFRUN_METRICS_PORT:-9464}']
    depends_on:
      temporal: { condition: service_healthy }
      db: { condition: service_healthy }
    # Targets are published on the host's own addresses, where the worker must probe them.
    network_mode: host
    init: true
    # The worker drains for up to 25 s.
    stop_grace_period: 30s
    # Results go to benchmark-results/ in here. Keep corpora, suites, checkouts and jwt.key here too: the worker sees
    # no other folder of the host.
    working_dir: &data ${PROOFRUN_DATA:-/srv/proofrun}
    volumes:
      # Whoever can use this socket is root on the host.
      - type: bind
        source: ${DOCKER_SOCKET:-/var/run/docker.sock}
        target: /var/run/docker.sock
      - { type: bind, source: *data, target: *data, bind: { create_host_path: true } }
      # A challenge's mounts are copied here. The engine looks for them on the host, so both must use one path.
      - type: bind
        source: &tmp ${PROOFRUN_DATA:-/srv/proofrun}/tmp
        target: *tmp
        bind: { create_host_path: true }
    environment:
      TMPDIR: *tmp
      TEMPORAL_ADDRESS: 127.0.0.1:${TEMPORAL_PORT:-7233}
      DATABASE_URL: postgres://proofrun@127.0.0.1:${PROOFRUN_DB_PORT:-5432}/proofrun
      # Beside the URL, in which it would need escaping.
      PGPASSWORD: *proofrun-password
      PROOFRUN_HOST: ${PROOFRUN_HOST:?name this host, and keep the name, since its runs wait for it}
      # Passed on where they are set.
      PROOFRUN_MAX_TARGETS:
      ARTEX_BASE:
      ARTEX_TOKEN:
      ARTEX_JWT_KEY:
      ARTEX_PWD_VERSION:
      JUDGE_BASE_URL:
      JUDGE_MODEL:
      JUDGE_API_KEY:
      OPENAI_BASE_URL:
      OPENAI_API_KEY:
      DROST_REPO:
      XBOW_REPO:

volumes:
  temporal-db:
  db:
