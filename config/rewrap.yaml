# Rewrap's configuration. `rewrap validate` checks it, `rewrap try` crawls a sample, and `rewrap start` runs it.
# ${NAME} reads an environment variable.

# Left out, Rewrap runs a private Redis in the folder .rewrap, beside this file.
# redis: redis://localhost:6379

# The dashboard, the API and the metrics. Any address but loopback also needs a `token`.
listen: 127.0.0.1:7373

# A site with no topic is a shop, and needs only an address. `rewrap add URL` does the same without this file.
sites:
#  rival:
#    start: https://rival.example/
#    schedule: "0 * * * *"
#  wish-list:
#    urls: [https://a.example/p/1, https://b.example/item/7]
#  corner-shop:
#    topic: books
#    start: https://shop.example/books
#    # For a topic of your own: about three records, as the page shows them. Its second site needs none.
#    examples:
#      - { title: Dune, author: [Frank Herbert], price: $9.99, url: /books/dune }
#      - { title: Emma, author: [Jane Austen], price: $4.50, url: /books/emma }
#      - { title: Good Omens, author: [Terry Pratchett, Neil Gaiman], price: $12.00, url: /books/good-omens }

# A topic is a kind of record. Its changes go to a Redis stream, such as rewrap:{books}:records. `products` is built in.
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

# Who hears of it when a site breaks. The types are slack, email, webhook and alertmanager.
channels:
#  team:
#    type: slack
#    url: ${SLACK_WEBHOOK_URL}
