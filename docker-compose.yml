# The server set-up. Settings come from a file named .env: see docs/operator.md.
name: mastaba

x-mastaba: &mastaba
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    DATABASE_URL: postgres://mastaba@postgres/mastaba
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a random POSTGRES_PASSWORD in .env, see docs/operator.md}
    REDIS_URL: redis://redis/0
    MASTABA_URL: ${MASTABA_URL:-http://localhost:8000}
  # Every other setting in .env, such as EMAIL_URL, reaches both web and workers.
  env_file: .env
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *mastaba
    command: [mastaba, serve, --no-worker, --host, 0.0.0.0]
    # For a TLS proxy on this machine.
    ports: ["127.0.0.1:8000:8000"]
    # The generated secret key, and backups.
    volumes: ["web:/data"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 10s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *mastaba
    command: [mastaba, worker]
    # Assessors come first for the CPU; a container has 1024 unless told.
    cpu_shares: 128
    healthcheck:
      test: [CMD-SHELL, 'find "$$MASTABA_HOME/worker-alive" -mmin -1 | grep -q .']
      interval: 30s
      start_period: 60s

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: mastaba
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the image's set-up phase does not listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, mastaba]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7-bookworm
    restart: unless-stopped
    # It carries only wake-ups, so it keeps nothing.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  web:
  postgres:
