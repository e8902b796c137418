# yaml-language-server: $schema=rewrap.schema.json
# Prices in many shops: one file a shop, shared defaults, and a digest of what got cheaper.

include: sites/*.yaml

defaults:
  topic: laptops
  schedule: '15 */6 * * *'
  timezone: Europe/Berlin
  delayMs: 2000

topics:
  laptops:
    fields:
      name: { type: text, required: true }
      price: { type: price, required: true, min: 50, max: 20000 }
      stock: { type: choice, values: [in, out] }
      url: url
      sku: text
      reviews: number
    key: [name]
    # A new review is no reason to publish the record again.
    ignore: [reviews]
    # Tried in a shop's search when its wrapper is repaired or adapted.
    keywords: [notebook, gaming, convertible]
    classes:
      BRAND: [Acme, Globex, Initech]
    watch:
      - { field: price, dropsBy: 10 }
      - { field: stock, becomes: in }

channels:
  buyers:
    type: email
    url: ${SMTP_URL}
    from: Rewrap <rewrap@example.com>
    to: [buying@example.com]
  operators:
    type: slack
    url: ${SLACK_WEBHOOK_URL}

routes:
  - { channels: [buyers], kinds: [watch] }
  - { channels: [operators], kinds: [broken, review, overdue, repaired, adapted] }
  # A shop that is down for a few minutes is not worth a message.
  - { channels: [operators], kinds: [unavailable, empty, drifting], wait: 7h, remind: 2d }
