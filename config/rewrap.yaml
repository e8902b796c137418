# Rewrap's configuration. `rewrap validate` checks it, `rewrap try` crawls a sample, and `rewrap start` runs it.
# ${NAME} reads an environment variable.

# Left out, Rewrap runs a private Redis in the folder .rewrap, beside this file.
# redis: redis://localhost:6379

# The dashboard, the API and the metrics. Any address but loopback also needs a `token`.
listen: 127.0.0.1:7373

# A topic is a kind of record. Its changes go to the Redis stream rewrap:{books}:records.
topics:
  books:
    # The types are text, price, number, date, url and choice.
    fields:
      title: text
      author: { type: text, many: true }
      price: price
      url: url
    # What tells one record from another. Default: the first field.
    key: [title, author]

# A site is one source of a topic. Describe yours here, or teach it by clicking in the dashboard.
sites:
#  corner-shop:
#    topic: books
#    start: [https://shop.example/books]
#    schedule: "0 * * * *"
#    # About three records, as the page shows them. A second site of the topic needs none.
#    examples:
#      - { title: Dune, author: [Frank Herbert], price: $9.99, url: /books/dune }
#      - { title: Emma, author: [Jane Austen], price: $4.50, url: /books/emma }
#      - { title: Good Omens, author: [Terry Pratchett, Neil Gaiman], price: $12.00, url: /books/good-omens }

# Who hears of it when a site breaks. The types are slack, email, webhook and alertmanager.
channels:
#  team:
#    type: slack
#    url: ${SLACK_WEBHOOK_URL}
