# yaml-language-server: $schema=rewrap.schema.json
# Several daemons on one Redis. Every machine has this same file, and sites are added through the dashboard or the API.

redis:
  url: rediss://redis.internal:6380
  password: ${REDIS_PASSWORD}

listen: 0.0.0.0:7373
token: ${REWRAP_TOKEN}

retention:
  recordEntries: 5000000

channels:
  on-call:
    type: alertmanager
    url: http://alertmanager.internal:9093
    # For this channel only: sites are still kept away from the private network.
    allowPrivateNetwork: true
  audit:
    type: webhook
    url: https://hooks.example.com/rewrap
    secret: ${WEBHOOK_SECRET}

routes:
  # Alertmanager does its own waiting and grouping.
  - { channels: [on-call], wait: 0s, groupWait: 0s }
  - { channels: [audit], kinds: [repaired, adapted] }
