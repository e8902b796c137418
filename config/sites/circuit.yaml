# No examples: its wrapper is adapted from the topic's other sites.
start: https://circuit.example/laptops
search: https://circuit.example/search?q={keyword}

# The list is drawn by a script, and grows when a button is pressed.
render:
  loadMore: button.more

# A person approves each repair, and nothing is published until this is set to true.
repair: review
publish: false
