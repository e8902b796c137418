sites:
  corner: { file: books.csv }
  quay: { file: quay.csv }
