# A site for an institution. docs/deployment.md says what goes into .env, and how to put TLS in front.
name: recallibrate

x-recallibrate: &recallibrate
  build: .
  init: true
  restart: unless-stopped
  cpu_shares: 128 # When cores are short, a reviewer's key press comes before any model.
  logging: {driver: local} # It rotates the logs.
  env_file: .env
  environment:
    RECALLIBRATE_URL: ${RECALLIBRATE_URL:?set it in .env to the site's public address}
    DATABASE_URL: postgres://recallibrate@postgres:5432/recallibrate
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    RECALLIBRATE_DATA: /data
    RECALLIBRATE_BEAT_FILE: /tmp/beat
  healthcheck:
    test: [CMD-SHELL, "find /tmp/beat -mmin -1 | grep -q ."]
    interval: 10s
    start_period: 30m # An upgrade backs up the whole site first.
  volumes:
    - data:/data
    - models:/models
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *recallibrate
    command: [recallibrate, web, --host, 0.0.0.0]
    cpu_shares: 1024
    ports: ["127.0.0.1:${RECALLIBRATE_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=8)"]
      interval: 10s
      start_period: 30m

  fit:
    <<: *recallibrate
    command: [recallibrate, worker, fit]

  files:
    <<: *recallibrate
    command: [recallibrate, worker, files]

  llm:
    <<: *recallibrate
    command: [recallibrate, worker, llm]

  sweep:
    <<: *recallibrate
    command: [recallibrate, sweep]

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    shm_size: 512mb
    command:
      - postgres
      - --max_connections=200
      - --shared_buffers=512MB
      - --default_toast_compression=lz4
      # Its log would otherwise quote the rows and statements that it refuses.
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    environment:
      POSTGRES_USER: recallibrate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --quiet, --host, 127.0.0.1, --username, recallibrate]
      interval: 5s
      retries: 12

  redis:
    image: redis:7-bookworm
    restart: unless-stopped
    # It keeps nothing on disk: jobs are rows in PostgreSQL, and a lost message is sent again.
    command: [redis-server, --save, "", --maxmemory-policy, noeviction, --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

volumes:
  data: # Uploaded files and the secret key.
  models: # The sentence embedding model.
  database:
