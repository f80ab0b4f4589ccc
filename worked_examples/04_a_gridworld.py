# %% [markdown]
# # A gridworld and its thresholds
#
# A robot starts two cells from a goal that pays 1, but the cell between them lies above a pit that
# pays −1. One move in five slips sideways. Each step pays $r < 0$. How dear must a step be before
# the short way is worth its risk?

# %%
from showing import MODELS, show

import markov_exact as mx

world = mx.load(MODELS / "ledge.yaml")
start = (1, 2)  # (x, y), from 1 at the bottom left

# %% [markdown]
# ## Cheap steps and dear steps
#
# Each cell shows its optimal value and its best move. When steps are cheap the robot goes round.
# Above the pit it even walks into the wall on purpose: a slip can then take it left or right, but
# never down. When steps are dear, it takes the risk.

# %%
cheap, dear = world.at(r=-0.02), world.at(r=-0.2)
show("At r = -0.02", mx.on_grid(cheap.optimal_values(), digits=3).plot())
show("At r = -0.2", mx.on_grid(dear.optimal_values(), digits=3).plot())

# %% [markdown]
# ## How the values are found
#
# Value iteration spreads the news of the exits by one cell in each sweep.

# %%
for sweeps in (1, 2, 3):
    show(f"After sweep {sweeps}", mx.on_grid(dear.value_iteration(sweeps)))

# %% [markdown]
# ## Every r at once
#
# Under a fixed policy a value is a straight line in $r$: the mean pay of the exit, plus $r$ times
# the mean number of steps. The optimal value is the highest of these lines, so the best policy
# changes only where two of them cross. Trying values of $r$ could miss a narrow piece;
# `thresholds` finds every crossing exactly.

# %%
thresholds = world.thresholds("r")
show("The best policy changes at", thresholds.text(digits=4))
show("The best move in each cell", world.optimal_policy())
show("The value of the start", world.optimal_values().plot(only=[start], between=(-0.1, 0)))

# %% [markdown]
# The start is the cell (1, 2), so the answer to our question is $r = -32/785$, about $-0.04$.
# At exactly that point the two ways tie, which floats could not show.

# %%
tie = world.at(r="-32/785")
show("The best moves at the threshold", mx.on_grid(tie.optimal_values()))
show("From the start", tie.optimal_actions(state=start))
