# A learner picks an easy or a hard exercise each day. The numbers are made up.
states: [Review, Practice, Mastery]
actions: [Consolidate, Challenge]
transitions:
  Consolidate:
    - [0.8, 0.2, 0]
    - [0, 0.7, 0.3]
    - [0, 0.1, 0.9]
  Challenge:
    - [0.4, 0.5, 0.1]
    - [0.3, 0.2, 0.5]
    - [0.2, 0.2, 0.6]
rewards:
  Consolidate: [2, 3, 6]
  Challenge: [0, 5, 9]
discount: gamma
