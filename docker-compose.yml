# Tiercel for a team. It takes its settings from a file named .env: see docs/deployment.md.
name: tiercel

x-tiercel: &tiercel
  build:
    context: .
    args:
      ML: ${TIERCEL_ML:-}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgresql://tiercel:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/tiercel
    CELERY_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    TIERCEL_PUBLIC_URL: ${TIERCEL_PUBLIC_URL:?set it in .env}
    TIERCEL_PROXY: "*"  # its address is Docker's to choose, and only this computer reaches the port
    TIERCEL_ROOTS: /archive
    TIERCEL_CACHE_GB: ${TIERCEL_CACHE_GB:-}
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
  volumes:
    - home:/data
    - releases:/releases
    - type: bind
      source: ${TIERCEL_ARCHIVE:?set it in .env}
      target: /archive
      read_only: true
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

x-patience: &patience
  interval: 30s
  timeout: 20s
  retries: 3
  start_period: 2m

services:
  web:
    <<: *tiercel
    command: [tiercel, serve, --host, 0.0.0.0, --port, "8470", --no-workers]
    ports: ["127.0.0.1:8470:8470"]
    healthcheck:
      <<: *patience
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen('http://127.0.0.1:8470/health/')

  worker:
    <<: *tiercel
    command: [tiercel, worker, --queue, cpu, --device, cpu]
    healthcheck:
      <<: *patience
      test: [CMD, tiercel, health, --worker]

  gpu-worker:
    <<: *tiercel
    profiles: [gpu]
    build:
      context: .
      args:
        GPU: "yes"
        ML: ${TIERCEL_ML:-}
    command: [tiercel, worker, --queue, gpu, --device, cuda]
    healthcheck:
      <<: *patience
      test: [CMD, tiercel, health, --worker]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  postgres:
    image: postgres:15
    restart: unless-stopped
    command: [postgres, -c, max_connections=300, -c, shared_buffers=1GB]
    shm_size: 1gb
    environment:
      POSTGRES_USER: tiercel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tiercel]
      interval: 5s
      retries: 60

  # It holds only the ids of jobs, and a lost one is sent again, so it saves nothing.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      retries: 12

volumes:
  home:
  releases:
  database:
