# From S, the short way to the goal passes a pit. The long way goes round the wall.
gridworld: |
  .  .  .
  .  #  .
  S  .  +1
  # -1  #
slip: 0.2
living_reward: r
discount: 1
assume: [-2 < r < 0]
