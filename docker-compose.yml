# The stack of bin/dev, in containers: `docker compose up --build`. Only the site's port is
# published, and only on loopback. `docker compose logs prepare` shows the demo's sign-ins.
# Its name keeps its containers and volumes apart from a real site's.
name: socialgraph-demo

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://socialgraph@postgres/socialgraph
    PGPASSWORD: ${POSTGRES_PASSWORD:-socialgraph} # Outside the URL, any character will do.
    SOCIALGRAPH_URL: http://127.0.0.1:${PORT:-8000}
    CACHE_URL: redis://cache/0
    BROKER_URL: redis://broker/0
    GRAPH_URL: redis://graph/0
  volumes:
    - home:/data # The images, the generated secret key and the backups.
  depends_on:
    prepare: { condition: service_completed_successfully }

x-checked: &checked
  interval: 5s
  timeout: 10s
  retries: 12

x-valkey: &valkey
  image: valkey/valkey:9-alpine
  restart: unless-stopped
  healthcheck:
    <<: *checked
    test: [CMD, valkey-cli, ping]

services:
  prepare:
    <<: *app
    command: sh -c "socialgraph upgrade --if-needed && socialgraph manage prepare_site --demo"
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
      cache: { condition: service_healthy }
      broker: { condition: service_healthy }
      graph: { condition: service_healthy, required: false } # A restore empties it.

  web:
    <<: *app
    ports:
      - 127.0.0.1:${PORT:-8000}:8000
    healthcheck:
      <<: *checked
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:8000/healthz")

  worker: &worker
    <<: *app
    command: celery --app=socialgraph.celery worker --queues=default,graph --concurrency=2 --without-mingle --without-gossip
    healthcheck:
      <<: *checked
      interval: 30s
      test: [CMD-SHELL, "celery --app=socialgraph.celery inspect ping -d celery@$$HOSTNAME"]

  # A worker of its own, so that a large fan-out delays nothing else.
  fanout:
    <<: *worker
    command: celery --app=socialgraph.celery worker --queues=fanout --concurrency=2 --without-mingle --without-gossip

  outgoing:
    <<: *worker
    command: celery --app=socialgraph.celery worker --queues=mail,webhooks,archives,push,clips,cards --pool=threads --concurrency=24 --without-mingle --without-gossip

  beat:
    <<: *app
    command: celery --app=socialgraph.celery beat --schedule=/data/beat-schedule
    healthcheck:
      <<: *checked
      interval: 30s
      # Beat saves its schedule every three minutes.
      test: [CMD-SHELL, "find /data -name 'beat-schedule*' -mmin -5 | grep -q ."]

  postgres:
    image: postgres:18
    restart: unless-stopped
    command: postgres -c jit=off -c shared_buffers=256MB -c max_wal_size=4GB
    shm_size: 512m
    environment:
      POSTGRES_USER: socialgraph
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-socialgraph}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      <<: *checked
      test: [CMD, pg_isready, --host=127.0.0.1, --username=socialgraph]

  # Neither Valkey saves anything: PostgreSQL holds the truth and the work still to do.
  cache:
    <<: *valkey
    command: valkey-server --save "" --maxmemory 1gb --maxmemory-policy allkeys-lru --lazyfree-lazy-expire yes

  broker:
    <<: *valkey
    command: valkey-server --save "" --maxmemory-policy noeviction

  # Nor does this: it is rebuilt from PostgreSQL, and SQL answers meanwhile.
  graph:
    image: falkordb/falkordb-server:v4.16.3
    restart: unless-stopped
    environment:
      REDIS_ARGS: --save ""
    healthcheck:
      <<: *checked
      test: [CMD, redis-cli, ping]

volumes:
  home:
  postgres:
