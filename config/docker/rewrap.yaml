# The configuration in the Docker image. Start yours from these four keys, and mount its folder at /etc/rewrap.

# Without REDIS_URL, a private Redis in the volume.
redis: ${REDIS_URL:-}
dataDir: /data

listen: 0.0.0.0:7373
token: ${REWRAP_TOKEN}
