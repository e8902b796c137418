# The configuration that docker-compose.yml uses unless REWRAP_CONFIG names another. Start yours from these three keys.
redis: redis://redis:6379
listen: 0.0.0.0:7373
token: ${REWRAP_TOKEN}
