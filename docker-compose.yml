# Redis and the daemon:
#
#     echo "REWRAP_TOKEN=$(openssl rand -hex 24)" > .env
#     docker compose up --detach --scale rewrap=2
#
# REWRAP_CONFIG names a folder with your rewrap.yaml. Whatever else is in .env, it can read as ${NAME}.
services:
  redis:
    image: redis:7.4-alpine
    command: [redis-server, --appendonly, 'yes', --maxmemory-policy, noeviction]
    restart: unless-stopped
    volumes:
      - redis:/data
    # For consumers of the streams on this machine.
    ports:
      - 127.0.0.1:6379:6379
    healthcheck:
      test: [CMD-SHELL, 'redis-cli ping | grep -q PONG']
      interval: 5s
      retries: 20

  rewrap:
    build: .
    restart: unless-stopped
    stop_grace_period: 1m
    depends_on:
      redis:
        condition: service_healthy
    env_file:
      - { path: .env, required: false }
    environment:
      REDIS_URL: redis://redis:6379
      REWRAP_TOKEN: ${REWRAP_TOKEN:-}
    volumes:
      - ${REWRAP_CONFIG:-./config/docker}:/etc/rewrap:ro
    # Each daemon takes one port of the range, and each serves the same dashboard.
    ports:
      - 127.0.0.1:7373-7382:7373

volumes:
  redis:
