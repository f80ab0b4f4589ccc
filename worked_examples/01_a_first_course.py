# %% [markdown]
# # A first course in Markov chains
#
# Three small models carry a first course: a ring that mixes slowly, a chain that comes to an end,
# and a web of four pages. Every answer is an exact fraction, so two routes to it can be compared
# with `==`.

# %%
import sympy
from showing import MODELS, show

import markov_exact as mx

ring = mx.load(MODELS / "cycle.yaml")
show("The ring", ring.diagram())

# %% [markdown]
# ## Evolution
#
# Row $s$ of $P$ is the distribution of the next state, given $s$. So a distribution is a row
# vector, and each step multiplies it by $P$ on the right: $\mu_n = \mu_0 P^n$. From A, the mass
# goes round the ring as a wave, which flattens a little on each lap.

# %%
show("P", ring.transition_matrix())
after_five = ring.distribution("A", steps=5)
show("The distribution after 5 steps from A", after_five)
show("The first 20 steps", ring.distribution("A", steps=20).plot())

# %% [markdown]
# ## Simulation
#
# A single run never settles down, but its share of time in each state does.

# %%
run = mx.simulate(ring, "A", steps=5000, seed=1)
show("One run", run)
show("Its path and its shares", run.plot())

# %% [markdown]
# ## The stationary distribution, by three routes
#
# **First, solve** $\pi P = \pi$ with $\sum_s \pi(s) = 1$. `.explain()` writes out the working.

# %%
pi = ring.stationary()
show("By the balance equations", pi.explain(problem=False, diagram=False))

# %% [markdown]
# **Second, find an eigenvector.** The same equation says that $\pi$ is an eigenvector of $P^T$ for
# the eigenvalue 1. `.P` is the matrix in SymPy, and `.check` marks what comes back: an
# eigenvector has no scale of its own, so it still has to be divided by its sum.

# %%
(eigenvector,) = (ring.P.T - sympy.eye(4)).nullspace()
show("The eigenvector as it comes", pi.check(eigenvector))
show("Divided by its sum, is it π?", pi == eigenvector / sum(eigenvector))

# %% [markdown]
# **Third, wait.** This chain is ergodic, so the distribution at time $n$ tends to $\pi$ from every
# start. After 20 steps it is still visibly off, and after 100 it is right to four places.

# %%
show("Is it ergodic?", ring.is_ergodic())
for steps in (20, 100):
    show(f"After {steps} steps", ring.distribution("A", steps).to_numpy().round(4))

# %% [markdown]
# ## Mixing
#
# The wait is long because the ring is nearly periodic: its other eigenvalues lie close to the unit
# circle. The mixing time is the first step at which even the worst start is within $\varepsilon$ of
# $\pi$, in total variation.

# %%
show("Eigenvalues", ring.eigenvalues())
mixing = ring.mixing_time(epsilon="1/100")
show("Steps to come within 1/100", mixing)
show("The distance by step", mixing.plot())

# %% [markdown]
# ## Absorption: N and B
#
# Let $Q$ hold the steps among the transient states, and $R$ those from them to the absorbing ones.
# Then $N = I + Q + Q^2 + \dots = (I - Q)^{-1}$ counts the mean visits, and $B = NR$ says where the
# chain ends. A row of $N$ adds up to the mean time until then.

# %%
manuscript = mx.load(MODELS / "manuscript.yaml")
N, B = manuscript.fundamental(), manuscript.absorption()
show("N", N)
show("Mean steps to the end", manuscript.absorption_time())
show("B, worked out", B.explain())

# %% [markdown]
# ## Rewards
#
# The ring's file also gives a reward $r$ for leaving each state, and the discount $\gamma = 0.95$.
# The values solve $V = r + \gamma P V$. Solve that directly, or apply its right side again and
# again: each sweep multiplies the largest error by $\gamma$ at most.

# %%
values = ring.values()
show("Solved directly", values.text(digits=4))
sweeps = ring.sweeps_needed(error="1/100")
show("Sweeps that are sure to come within 1/100", sweeps)
iterated = ring.iterative_evaluation(int(sweeps))
show("After that many", iterated.to_numpy().round(4))
show("The sweeps and their error", iterated.plot())

# %% [markdown]
# ## A policy's chain
#
# Now offer a choice in each state: move on round the ring, or rest there for half the reward.
# A policy makes the choices, and what remains is a reward process, which answers all the questions
# above. Resting half of the time in A makes each stay there twice as long.

# %%
choice = mx.MarkovDecisionProcess(
    {"move": ring.P, "rest": sympy.eye(4)},
    rewards={"move": [1, -0.2, 0.3, 0], "rest": [0.5, -0.1, 0.15, 0]},
    discount=0.95,
    states=ring.states,
)
linger = choice.under({"A": {"move": "1/2", "rest": "1/2"}, "B": "move", "C": "move", "D": "move"})
show("The policy's transitions", linger.transition_matrix())
show("Its stationary distribution", linger.stationary())
show("Its values", linger.values().text(digits=4))

# %% [markdown]
# ## PageRank
#
# A surfer follows a random link with probability $d = 0.85$, and otherwise jumps to any page. The
# jumps make the chain ergodic, and a page's rank is its stationary probability. With a symbol for
# $d$, the ranks are formulas, and all start from 1/4.

# %%
web = mx.load(MODELS / "web.yaml")
show("The surfer's chain", web.google_matrix())
ranks = web.pagerank()
show("The ranks", ranks.text(digits=4))
any_damping = mx.load(MODELS / "web.yaml", damping="d").pagerank()
show("For any damping", any_damping)
show("Rank against damping", any_damping.plot())
