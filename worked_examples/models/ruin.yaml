# The state is the gambler's fortune. Each round wins 1 with probability p, or loses 1.
states: [0, 1, 2, 3, 4]
transitions:
  - [1, 0, 0, 0, 0]
  - [q, 0, p, 0, 0]
  - [0, q, 0, p, 0]
  - [0, 0, q, 0, p]
  - [0, 0, 0, 0, 1]
let: {q: 1 - p}
