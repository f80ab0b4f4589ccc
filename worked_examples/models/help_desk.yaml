# One person serves, and two more may wait. The state is the number of customers.
states: [0, 1, 2, 3]
rates:
  0: {1: lambda}
  1: {0: mu, 2: lambda}
  2: {1: mu, 3: lambda}
  3: {2: mu}
