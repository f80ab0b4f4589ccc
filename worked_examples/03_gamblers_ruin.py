# %% [markdown]
# # Gambler's ruin in symbols
#
# A gambler wins 1 with probability $p$ and loses 1 with probability $q = 1 - p$, until the fortune
# is 0 or reaches a goal. We solve a small game for every $p$ at once, and then every game.

# %%
from showing import MODELS, show

import markov_exact as mx

game = mx.load(MODELS / "ruin.yaml")
show("The game with a goal of 4", game.diagram())

# %% [markdown]
# ## One equation for each fortune
#
# Condition on the first round: the chance of winning from $i$ is $p$ times that from $i + 1$, plus
# $q$ times that from $i - 1$.

# %%
win = game.hitting_probability(4)
show("The chance of reaching 4", win.explain(problem=False, diagram=False))
show("Against p", win.plot(only=[1, 2, 3]))

# %% [markdown]
# The mean length of the game obeys the same equations, with 1 added for the round just played.
# From the middle, a fair game lasts longest.

# %%
length = game.absorption_time()
show("Mean rounds", length)
show("In a fair game", length.at(p="1/2"))
show("Against p", length.plot())

# %% [markdown]
# ## Is my formula the same?
#
# A textbook writes the answer with the ratio $q/p$. It looks nothing like ours, but `check` decides
# equality exactly. Turn the ratio upside down, and it is the answer to another question.

# %%
from_two = game.hitting_probability(4, start=2)
from_the_book = from_two.check("(1 - (q/p)^2)/(1 - (q/p)^4)")
show("The book's formula", from_the_book)
upside_down = from_two.check("(1 - (p/q)^2)/(1 - (p/q)^4)")
show("With p and q swapped", upside_down)

# %% [markdown]
# ## Any goal
#
# With a symbol $N$ for the goal there is no matrix to invert. The equations are then a linear
# recurrence, whose two roots 1 and $q/p$ are equal in a fair game. So that is a case of its own.

# %%
any_game = mx.families.gamblers_ruin("N", "p", "q")
any_win = any_game.hitting_probability("N")
show("From i, with the goal N", any_win.explain())
show("Mean rounds of a fair game", any_game.hitting_time([0, "N"]).at(p="1/2", q="1/2"))

# %% [markdown]
# ## A small edge, many times over
#
# A bet on red wins with probability 18/37. To turn 50 into 100, one bold bet succeeds almost half
# of the time. Bets of 1 give the house's edge over a thousand rounds, on average, to work in.

# %%
red = {"p": "18/37", "q": "19/37"}
chances = {bet: float(any_win.at(red, i=50 // bet, N=100 // bet)) for bet in (50, 10, 1)}
for bet, chance in chances.items():
    show(f"With bets of {bet}", f"{chance:.4f}")

# %% [markdown]
# Against a house that cannot be broken, only a gambler with the edge may play for ever.

# %%
show("The chance of ruin with no goal", mx.families.gamblers_ruin("oo").hitting_probability(0))
