# Four pages, and the pages that each links to.
links:
  home: [news, blog]
  news: [blog, shop]
  blog: [home, shop]
  shop: [home]
damping: 0.85
