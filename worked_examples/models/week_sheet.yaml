# A problem sheet, not a model: try `markov-exact sheet` on a copy of it.
version: 1
title: Markov chains, week 4
text: Give exact fractions. Type a matrix row by row, as 1, 2; 3, 4.

problems:
  - title: A bicycle
    text: >
      A shared bicycle at the station is taken to the park by the next morning with
      probability <<p>>. One at the park comes back with probability <<q>>.
    model:
      states: [station, park]
      transitions: [[1 - p, p], [q, 1 - q]]
    vary: {p: 10% to 60% by 10%, q: 10% to 60% by 10%}
    diagram: true
    parts:
      - ask: stationary
        text: In the long run, on what share of the mornings is it at each place?
        points: 2

  - title: A repair shop
    text: A device moves between testing and repair, until it is sold or scrapped.
    generate: {kind: absorbing, states: [test, repair, sold, scrapped]}
    parts:
      - {ask: fundamental, points: 2}
      - {ask: absorption_time, points: 2}

  - title: A reward
    generate: {kind: rewards, states: 2}
    parts:
      - {ask: values, points: 2}
