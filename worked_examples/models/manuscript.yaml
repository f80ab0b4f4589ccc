# A manuscript goes back and forth until it is dropped or published.
states: [draft, review, dropped, published]
transitions:
  draft: {draft: 0.5, review: 0.4, dropped: 0.1}
  review: {draft: 0.2, review: 0.5, published: 0.3}
  dropped: {dropped: 1}
  published: {published: 1}
