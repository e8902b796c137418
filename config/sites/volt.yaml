# One site, named after its file. It is taught by the three records in volt.csv.
start: https://volt.example/notebooks
examples: volt.csv
locale: de-DE
currency: EUR

# Every category under the start page, also those that are added later.
follow:
  include: [/notebooks/*]
  exclude: ['*?sort=*']

choices:
  stock: { lieferbar: in, ausverkauft: out }

# The article number is only on a product's own page.
detail:
  link: url
  fields: [sku]
  refresh: 30d
  examples:
    - { page: /p/acme-air-13, sku: AA-1300 }
