# Four states in a ring. Most steps go forwards; a few stay put or skip a state.
states: [A, B, C, D]
transitions:
  - [0.10, 0.85, 0.05, 0]
  - [0, 0.15, 0.80, 0.05]
  - [0.05, 0, 0.10, 0.85]
  - [0.80, 0.05, 0, 0.15]
rewards: {A: 1, B: -0.2, C: 0.3}
discount: 0.95
