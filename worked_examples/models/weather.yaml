# Each sunny day is worth 1. The weather turns with probability p from sun, and q from rain.
states: [sun, rain]
transitions:
  - [1 - p, p]
  - [q, 1 - q]
rewards: {sun: 1}
discount: gamma
