# %% [markdown]
# # Planning to study
#
# A learner is in Review, Practice or Mastery, and each day picks an exercise. Consolidate is safe
# and slow. Challenge pays less in Review and more elsewhere; it moves faster, and risks falling
# back. Which is best depends on how much tomorrow counts, so the discount stays a symbol, $\gamma$.

# %%
import numpy as np
from showing import MODELS, show

import markov_exact as mx

study = mx.load(MODELS / "study.yaml")
show("The two actions", study.diagram())
for action in study.actions:
    show(f"P for {action}", study.policy_transitions(action))

# %% [markdown]
# ## Eight policies
#
# Two actions in three states make $2^3$ deterministic policies, few enough to evaluate them all.

# %%
at_90 = study.at(gamma=0.9)
ranking = at_90.all_policies(start="Review")
show("Their values from Review at γ = 0.9, best first", ranking.text(digits=2))

# %% [markdown]
# ## A policy with a coin in it
#
# Push on in Practice, play safe in Mastery, and in Review take the Challenge with probability $p$.
# Each row of $P^\pi$ and each entry of $r^\pi$ mixes the actions with that state's own weights.
# Then $V^\pi = (I - \gamma P^\pi)^{-1} r^\pi$ is a formula in $\gamma$ and $p$.

# %%
coin = {
    "Review": {"Challenge": "p", "Consolidate": "1 - p"},
    "Practice": "Challenge",
    "Mastery": "Consolidate",
}
show("P^π", study.policy_transitions(coin))
show("r^π", study.policy_rewards(coin))
V = study.values(coin)
show("V^π", V)

# %% [markdown]
# Every value grows like $1/(1 - \gamma)$. More telling is the slope in $p$: a short-sighted learner
# loses by the Challenge in Review, and a far-sighted one gains.

# %%
show("Against γ", V.plot(at={"p": "1/2"}, between=(0, 0.95)))
for gamma in (0.5, 0.9):
    show(f"Against p, at γ = {gamma}", V.plot(at={"gamma": gamma}))

# %% [markdown]
# ## Three discounts, three policies
#
# As $\gamma$ grows, the learner first accepts a poor day in Review to get ahead, and at last gives
# up the high pay of the Challenge in Mastery to stay there. `thresholds` finds the exact points.

# %%
best = {gamma: study.at(gamma=gamma).optimal_policy() for gamma in (0.5, 0.9, 0.99)}
for gamma, policy in best.items():
    show(f"The best policy at γ = {gamma}", policy)
thresholds = study.thresholds("gamma")
show("It changes at", thresholds.text(digits=4))

# %% [markdown]
# ## Q and the action gap
#
# $Q^*(s, a)$ is the value of taking $a$ once and acting best afterwards. The gap between a state's
# two entries is what one wrong choice costs. It is smallest in Mastery, so that is where an
# estimate will most easily pick the wrong action.

# %%
Q = at_90.optimal_q_values()
show("Q* at γ = 0.9", Q.text(digits=2))
show("The action gap", at_90.action_gap().text(digits=2))

# %% [markdown]
# ## The contraction
#
# One sweep of value iteration leaves any two guesses at most $\gamma$ times as far apart as they
# were. So the error falls geometrically: a straight line on a logarithmic scale.

# %%
contraction = at_90.contraction([10, 0, 0], [0, 0, 10])
show("Two guesses, before and after a sweep", contraction)
show("Value iteration from 0", at_90.value_iteration(40).plot())

# %% [markdown]
# ## Backward induction
#
# With four days left the best action depends on the day, and on what the last state pays. If it
# pays nothing, the Challenge in Review has no time to pay off in the last two days. An exam that
# pays 30 for Mastery makes the learner push on in Review to the end, and play safe at the top.

# %%
exam = {"Mastery": 30}
show("Best actions by day, with no exam", at_90.finite_horizon_policy(4))
show("With the exam", at_90.finite_horizon_policy(4, terminal=exam))
with_exam = at_90.finite_horizon_values(4, terminal=exam)
show("The working", with_exam.explain(detail="outline", problem=False, diagram=False))

# %% [markdown]
# ## Where the time goes
#
# From here on the coin is fair. The occupancy $d(s) = (1 - \gamma) \sum_n \gamma^n P(X_n = s)$ is a
# discounted share of time, and $d(s)\,\pi(a \mid s)$ splits it by action. The mean reward under it,
# over $1 - \gamma$, is the value of the start again.

# %%
fair = {**coin, "Review": {"Challenge": "1/2", "Consolidate": "1/2"}}
occupancy = at_90.occupancy("Review", fair)
show("By state", occupancy)
show("By state and action", at_90.state_action_occupancy("Review", fair))
mean_reward = occupancy.value.dot(at_90.policy_rewards(fair).value)
show("Does it give V(Review)?", 10 * mean_reward == at_90.values(fair)["Review"])

# %% [markdown]
# ## Estimating the policy's chain
#
# Someone who only watches can count the steps from each state to each other. The estimate is
# least sure in the rows of states that are seldom visited.

# %%
watched = mx.simulate(at_90, "Review", steps=10_000, policy=fair, seed=1)
estimated = mx.fit(watched, states=study.states).transition_matrix()
show("The true P^π", at_90.policy_transitions(fair))
show("From 10,000 steps", estimated.to_numpy().round(3))
show("How far to trust it", mx.confidence_intervals(watched, states=study.states))

# %% [markdown]
# ## Planning on an estimate, against Q-learning
#
# Give two learners 10,000 steps of random actions each. One estimates the model and solves it
# exactly. The other, Q-learning, uses each step once and forgets it. It usually ends further from
# $Q^*$, but not for every seed.

# %%
pairs = [(s, a) for s in study.states for a in study.actions]
rows = ["seed  planning  Q-learning"]
for seed in range(1, 6):
    explored = mx.simulate(at_90, "Review", steps=10_000, policy="uniform", seed=seed)
    planned = mx.learning.estimate(explored, discount=0.9).optimal_q_values()
    learnt = mx.learning.q_learning(at_90, episodes=100, steps=100, epsilon=1, seed=seed)
    by_planning = max(abs(float(planned[s, a] - Q[s, a])) for s, a in pairs)
    by_learning = max(abs(learnt.q_values[s][a] - float(Q[s, a])) for s, a in pairs)
    rows.append(f"{seed:4}  {by_planning:8.2f}  {by_learning:10.2f}")
show("The largest error in Q", "\n".join(rows))
show("The last run of Q-learning", learnt.plot())

# %% [markdown]
# ## Four bugs
#
# Each of these NumPy evaluations runs without complaint and returns three numbers. `check` makes
# the usual mistakes on this very model, and names the one that gives those numbers.

# %%
P, r = at_90.policy_transitions(fair).to_numpy(), at_90.policy_rewards(fair).to_numpy()
I = np.eye(3)
bugs = {
    "solve(I - γ P.T, r)": np.linalg.solve(I - 0.9 * P.T, r),
    "(I - γ P) @ r": (I - 0.9 * P) @ r,
    "solve(I - γ P, P @ r)": np.linalg.solve(I - 0.9 * P, P @ r),
    "ten sweeps": sum(np.linalg.matrix_power(0.9 * P, n) @ r for n in range(10)),
}
verdicts = {code: at_90.values(fair).check(v.round(3)) for code, v in bugs.items()}
for code, verdict in verdicts.items():
    show(code, verdict)

# %%
mended = at_90.values(fair).check(np.linalg.solve(I - 0.9 * P, r).round(3))
show("solve(I - γ P, r)", mended)
