# A Markov chain. Try:  markov-exact solve THIS-FILE
version: 1
states: [sun, rain]
transitions:            # from a row to a column; numbers, fractions or symbols
  sun: {sun: 1 - p, rain: p}
  rain: {sun: 1/2, rain: 1/2}

# For a reward process, add:
# rewards: {sun: 2, rain: -1}
# discount: 9/10
