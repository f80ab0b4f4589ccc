# %% [markdown]
# # A queue in continuous time
#
# Customers come to a help desk at the rate $\lambda$, and one person serves them at the rate $\mu$.
# There is room for three; whoever finds it full goes away. The arrows carry rates, not
# probabilities.

# %%
from showing import MODELS, show

import markov_exact as mx

desk = mx.load(MODELS / "help_desk.yaml")
show("The desk", desk.diagram())

# %% [markdown]
# ## The long run
#
# In the long run each state is entered as often as it is left. Solving those equations shows that
# each state has $\lambda/\mu$ times the share of the one before it.

# %%
pi = desk.stationary()
show("The share of time in each state", pi.explain(problem=False, diagram=False))
show("Against λ, with μ = 1", pi.plot(at={"mu": 1}, between=(0, 3)))

# %% [markdown]
# Say that 2 customers come in an hour, and 4 can be served. Arrivals see the stationary
# distribution, so the share $\pi(3)$ of them is turned away. By Little's law, the mean stay is the
# mean number present over the rate of those who get in.

# %%
rates = {"lambda": 2, "mu": 4}
today, shares = desk.at(rates), pi.at(rates)
present = today.long_run_mean()
stay = present / (2 * (1 - shares[3]))
show("Turned away", shares[3])
show("The mean stay, in hours", stay)

# %% [markdown]
# ## Time is not the count of jumps
#
# The jump chain records where the queue goes next, and forgets how long it waited. Its stationary
# distribution gives too little weight to the states that are left slowly. `check` knows this
# mistake.

# %%
show("The jump chain", today.jump_chain())
by_jumps = shares.check(today.embedded().stationary())
show("Its stationary distribution, offered as the queue's", by_jumps)

# %% [markdown]
# ## After opening
#
# The distribution at time $t$ is a row of $e^{Gt}$, for the generator $G$. It is $\pi$ plus one
# fading exponential for each other eigenvalue of $G$.

# %%
show("Eigenvalues", today.eigenvalues())
opening = today.distribution(0, "t")
show("The distribution at time t, from an empty desk", opening)
show("The first two hours", opening.plot(between=(0, 2)))
show("Mean hours until it is full", today.hitting_time(3, start=0))
show("A simulated 500 hours", mx.simulate(today, 0, time=500, seed=1).plot())

# %% [markdown]
# ## More room, or more servers
#
# With endless room nobody is turned away, but the queue settles only if service outpaces arrivals.
# The answer carries that condition.

# %%
endless = mx.families.queue("oo").stationary()
show("π(n) with endless room", endless)
two_servers = mx.families.queue(3, arrival=2, service=4, servers=2).stationary()
show("With room for three and a second server", two_servers)
