"""Decision processes. The examples use `car`, which the class docstring defines."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING

from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import Scalar
from markov_exact.api.answer import Answer
from markov_exact.api.model import PublicModel, public
from markov_exact.api.reward import MarkovRewardProcess
from markov_exact.models import processes
from markov_exact.questions.question import ask, under

if TYPE_CHECKING:
    import sympy

    from markov_exact.api.equations import Equations


class MarkovDecisionProcess(PublicModel):
    """A transition matrix and rewards for each action. A state with no action is terminal.

    A policy is one action for all states, `{state: action}`, `{state: {action: probability}}`,
    `"uniform"`, or a name from `policies`. Further keywords are those of a model file.

    >>> car = MarkovDecisionProcess(
    ...     {
    ...         "slow": {"cool": {"cool": 1}, "warm": {"cool": 0.5, "warm": 0.5}},
    ...         "fast": {"cool": {"cool": 0.5, "warm": 0.5}, "warm": {"broken": 1}},
    ...     },
    ...     rewards={"slow": {"cool": 1, "warm": 1}, "fast": {"cool": 2, "warm": -10}},
    ...     discount="1/2",
    ...     states=["cool", "warm", "broken"],
    ... )
    >>> car.actions
    ('slow', 'fast')
    """

    _kind = processes.DecisionProcess
    _model: processes.DecisionProcess

    def __init__(
        self,
        transitions: object,
        rewards: object = None,
        discount: object = None,
        states: object = None,
        actions: object = None,
        **options: object,
    ) -> None:
        super().__init__(
            transitions=transitions,
            rewards=rewards,
            discount=discount,
            states=states,
            actions=actions,
            **options,
        )

    @property
    def actions(self) -> tuple[Hashable, ...]:
        return tuple(self._model.actions)

    @property
    def P(self) -> dict[Hashable, sympy.ImmutableMatrix]:
        """A SymPy matrix for each action, with a row of zeros where it is not feasible.

        >>> car.P["fast"].tolist()
        [[1/2, 1/2, 0], [0, 0, 1], [0, 0, 0]]
        """
        empty: dict[Hashable, Mapping[Hashable, Scalar]] = {s: {} for s in self.states}
        return {a: self._in_sympy(Matrix(empty | dict(P.rows()))) for a, P in self._model.P.items()}

    @property
    def r(self) -> dict[Hashable, sympy.ImmutableMatrix]:
        """For each action, a SymPy column of its mean rewards or costs; 0 where not feasible.

        >>> list(car.r["fast"])
        [2, -10, 0]
        """
        return {a: self._in_sympy(r.on(self.states)) for a, r in self._model.r.items()}

    discount = property(PublicModel._discount)

    def equations(self, policy: object = None) -> Equations:
        """The Bellman optimality equations in SymPy, or those of a policy. Nothing is solved.

        >>> car.equations("slow")
        V(cool) = V(cool)/2 + 1
        V(warm) = V(cool)/4 + V(warm)/4 + 1
        V(broken) = 0
        """
        from markov_exact.api.equations import equations_of

        name = "optimal_values" if policy is None else "values"
        return equations_of(ask(self._model, name, {"policy": policy}))

    # Under a given policy

    def under(self, policy: object) -> MarkovRewardProcess:
        """The reward process that the policy induces: a model, which answers chain questions.

        >>> car.under("fast").absorption_time()["cool"]
        3
        """
        process: MarkovRewardProcess = public(under(self._model, policy))
        return process

    def policy_transitions(self, policy: object) -> Answer:
        """P^π[s, t] = Σₐ π(a|s) Pₐ[s, t]. A terminal state stays put.

        >>> car.policy_transitions("uniform")["warm", "broken"]
        1/2
        """
        return self.ask("policy_transitions", policy=policy)

    def policy_rewards(self, policy: object) -> Answer:
        """r^π[s] = Σₐ π(a|s) r(s, a), the mean reward of one step. A terminal state pays 0.

        >>> car.policy_rewards({"cool": {"fast": "p", "slow": "1 - p"}, "warm": "slow"})["cool"]
        p + 1
        """
        return self.ask("policy_rewards", policy=policy)

    def values(self, policy: object, *, start: object = None) -> Answer:
        """V^π = r^π + γ P^π V^π. The first reward is undiscounted.

        At discount 1 it is the limit of the expected total of n steps, which may be ∞ or -∞.

        >>> car.values({"cool": "fast", "warm": "slow"})
        cool    7/2
        warm    5/2
        broken  0
        """
        return self.ask("values", policy=policy, start=start)

    def q_values(self, policy: object, *, start: object = None) -> Answer:
        """Q^π(s, a): take a once, and then follow the policy. Keyed by state, then action.

        >>> car.q_values("slow")
              slow  fast
        cool  2     3
        warm  2     -10
        """
        return self.ask("q_values", policy=policy, start=start)

    def advantages(self, policy: object, *, start: object = None) -> Answer:
        """A^π(s, a) = Q^π(s, a) - V^π(s).

        >>> car.advantages("slow")["cool", "fast"]
        1
        """
        return self.ask("advantages", policy=policy, start=start)

    def occupancy(
        self, start: object, policy: object, normalized: bool = True, *, state: object = None
    ) -> Answer:
        """Σₙ γⁿ P(Xₙ = s), from time 0. Normalised, it is multiplied by 1 - γ and adds up to 1.

        >>> car.occupancy("warm", "slow")
        cool    1/3
        warm    2/3
        broken  0
        """
        return self.ask("occupancy", start=start, policy=policy, normalized=normalized, state=state)

    def state_action_occupancy(
        self, start: object, policy: object, normalized: bool = True
    ) -> Answer:
        """d(s) π(a|s). Terminal states are left out, so it adds up to 1 less their occupancy.

        >>> car.state_action_occupancy("warm", "fast")["warm", "fast"]
        1/2
        """
        return self.ask("state_action_occupancy", start=start, policy=policy, normalized=normalized)

    def distribution(self, start: object, actions: object, *, state: object = None) -> Answer:
        """The distribution after these actions, taken in turn whatever happens.

        >>> car.distribution("cool", ["fast", "fast"], state="broken")
        1/2
        """
        return self.ask("distribution", start=start, actions=actions, state=state)

    # Optimal control. Where the best action depends on one symbol, the entries are piecewise.

    def optimal_values(self, *, start: object = None) -> Answer:
        """V*(s) = maxₐ r(s, a) + γ Σₜ Pₐ[s, t] V*(t); the least, where the model has costs.

        It is the best over stationary policies. At discount 1 it may be ∞ or -∞.

        >>> car.optimal_values()
        cool    7/2
        warm    5/2
        broken  0
        """
        return self.ask("optimal_values", start=start)

    def optimal_q_values(self, *, start: object = None) -> Answer:
        """Q*(s, a): take a once, and act optimally afterwards.

        >>> car.optimal_q_values()["cool", "slow"]
        11/4
        """
        return self.ask("optimal_q_values", start=start)

    def optimal_actions(self, *, state: object = None) -> Answer:
        """Every action with Q*(s, a) = V*(s). At discount 1, see `optimal_policy` too.

        >>> car.optimal_actions().value
        {'cool': ['fast'], 'warm': ['slow']}
        """
        return self.ask("optimal_actions", state=state)

    def optimal_policy(self, *, state: object = None) -> Answer:
        """State by state, the first action such that following the policy really earns V*.

        At discount 1 that rules out circling for ever among actions that only promise it.
        Where V* is an endless gain, the policy has the best mean reward of a step.

        >>> car.optimal_policy()["cool"]
        'fast'
        """
        return self.ask("optimal_policy", state=state)

    def action_gap(self, *, state: object = None) -> Answer:
        """How much worse the second-best Q* is than the best, in each state with a choice.

        >>> car.action_gap()["cool"]
        3/4
        """
        return self.ask("action_gap", state=state)

    def policy_iteration(self, policy: object = None) -> Answer:
        """The optimal policy that policy iteration ends on; `.explain()` shows the rounds.

        It starts from `policy`, or from the first action of each state. On a tie a state keeps
        its action.

        >>> car.policy_iteration("fast").value
        {'cool': 'fast', 'warm': 'slow'}
        """
        return self.ask("policy_iteration", policy=policy)

    # Reaching a target. Rewards and the discount play no part.

    def optimal_hitting_probability(
        self, target: object, avoid: object = None, *, start: object = None
    ) -> Answer:
        """The greatest probability, over all policies, of reaching `target` before `avoid`.

        >>> car.optimal_hitting_probability("cool", start="warm")
        1
        """
        return self.ask("optimal_hitting_probability", target=target, avoid=avoid, start=start)

    def optimal_hitting_time(self, target: object, *, start: object = None) -> Answer:
        """The least mean number of steps to `target`; ∞ where every policy may miss it.

        >>> car.optimal_hitting_time("broken") == [3, 1, 0]
        True
        """
        return self.ask("optimal_hitting_time", target=target, start=start)

    # Average reward. The discount plays no part.

    def gain(self, policy: object, *, start: object = None) -> Answer:
        """The long-run mean reward of a step, by start state.

        >>> car.gain({"cool": "fast", "warm": "slow"})["cool"]
        3/2
        """
        return self.ask("gain", policy=policy, start=start)

    def bias(self, policy: object, *, start: object = None) -> Answer:
        """The h with g + h = r^π + P^π h, and stationary mean 0 in each closed class.

        >>> car.bias({"cool": "fast", "warm": "slow"})["warm"]
        -1/2
        """
        return self.ask("bias", policy=policy, start=start)

    def optimal_gain(self, *, start: object = None) -> Answer:
        """The best gain from each state, for periodic and multichain models too.

        >>> car.optimal_gain()["warm"]
        3/2
        """
        return self.ask("optimal_gain", start=start)

    def optimal_gain_policy(self) -> Answer:
        """State by state, the first action such that the policy earns the optimal gain.

        >>> car.optimal_gain_policy().value
        {'cool': 'fast', 'warm': 'slow'}
        """
        return self.ask("optimal_gain_policy")

    # The methods that courses set by hand. `.explain()` shows their rounds as tables.

    def value_iteration(
        self, sweeps: object, initial: object = 0, in_place: bool = False, *, start: object = None
    ) -> Answer:
        """The values after so many sweeps of V(s) ← maxₐ r(s, a) + γ Σₜ Pₐ[s, t] V(t).

        A sweep is synchronous, or `in_place` in the order of the states. One number for `initial`
        leaves terminal states at 0.

        >>> car.value_iteration(2)["cool"]
        11/4
        """
        return self.ask(
            "value_iteration", sweeps=sweeps, initial=initial, in_place=in_place, start=start
        )

    def iterative_evaluation(
        self,
        policy: object,
        sweeps: object,
        initial: object = 0,
        in_place: bool = False,
        *,
        start: object = None,
    ) -> Answer:
        """The values after so many sweeps of V ← r^π + γ P^π V; see `value_iteration`.

        >>> car.iterative_evaluation("slow", 1, in_place=True)["warm"]
        5/4
        """
        return self.ask(
            "iterative_evaluation",
            policy=policy,
            sweeps=sweeps,
            initial=initial,
            in_place=in_place,
            start=start,
        )

    def modified_policy_iteration(
        self, rounds: int, sweeps: int, initial: object = 0, *, start: object = None
    ) -> Answer:
        """The values after so many rounds, each of `sweeps` sweeps under the first greedy actions.

        >>> car.modified_policy_iteration(rounds=1, sweeps=2)["warm"]
        7/4
        """
        return self.ask(
            "modified_policy_iteration", rounds=rounds, sweeps=sweeps, initial=initial, start=start
        )

    def greedy_actions(self, values: object, *, state: object = None) -> Answer:
        """Every action with the best r(s, a) + γ Σₜ Pₐ[s, t] values(t).

        >>> car.greedy_actions({"cool": 4}).value
        {'cool': ['slow', 'fast'], 'warm': ['slow']}
        """
        return self.ask("greedy_actions", values=values, state=state)

    def sweeps_needed(self, error: object, initial: object = 0, policy: object = None) -> Answer:
        """The least k with γᵏ ‖V₁ - V₀‖ / (1 - γ) ≤ error, for value iteration or for a policy.

        >>> car.sweeps_needed(0.01)
        9
        """
        return self.ask("sweeps_needed", error=error, initial=initial, policy=policy)

    def linear_program(self, start: object = "uniform") -> Answer:
        """The least Σ start(s) V(s) with V ≥ rₐ + γ Pₐ V, that V, and a solution of the dual.

        The dual's solution is the occupancy of `optimal_policy`, not normalised.

        >>> car.linear_program("cool")["objective"]
        7/2
        """
        return self.ask("linear_program", start=start)

    # A finite horizon

    def finite_horizon_values(
        self,
        horizon: object,
        terminal: object = None,
        policy: object = None,
        schedule: object = None,
        *,
        start: object = None,
    ) -> Answer:
        """`horizon` discounted rewards, and then the terminal one.

        They are optimal, unless a `policy` is given, or a `schedule` with one for each step.

        >>> car.finite_horizon_values(2)["cool"]
        11/4
        >>> car.finite_horizon_values(2, schedule=["slow", "fast"])["cool"]
        2
        """
        return self.ask(
            "finite_horizon_values",
            horizon=horizon,
            terminal=terminal,
            policy=policy,
            schedule=schedule,
            start=start,
        )

    def finite_horizon_policy(
        self, horizon: object, terminal: object = None, *, state: object = None
    ) -> Answer:
        """Every best action, by time and state. The first step is at time 0.

        For a symbolic horizon, those at time 0, by cases in it.

        >>> car.finite_horizon_policy(2, terminal={"cool": 8})
                cool  warm
        time 0  fast  slow
        time 1  slow  slow
        """
        return self.ask("finite_horizon_policy", horizon=horizon, terminal=terminal, state=state)

    # Policies side by side

    def policy_count(self) -> Answer:
        """The number of deterministic stationary policies.

        >>> car.policy_count()
        4
        """
        return self.ask("policy_count")

    def all_policies(self, start: object = None) -> Answer:
        """The values of every deterministic policy; given a start, a ranking with the best first.

        >>> car.all_policies("cool")
        cool: fast, warm: slow  7/2
        cool: slow, warm: slow  2
        cool: slow, warm: fast  2
        cool: fast, warm: fast  -2/3
        """
        return self.ask("all_policies", start=start)

    def compare_policies(
        self, policy: object, other_policy: object, *, start: object = None
    ) -> Answer:
        """The values of `policy` less those of `other_policy`.

        >>> car.compare_policies("slow", "fast")["warm"]
        12
        """
        return self.ask("compare_policies", policy=policy, other_policy=other_policy, start=start)

    def episode_return(self, episode: object) -> Answer:
        """G = R₁ + γ R₂ + ..., for a list of states with the actions between them.

        >>> car.episode_return(["cool", "fast", "warm", "fast", "broken"])
        -3
        """
        return self.ask("episode_return", episode=episode)

    # The best policy as a function of the symbols

    def thresholds(self, symbol: object, interval: object = None) -> Answer:
        """The exact points inside the interval at which the optimal actions change.

        The interval defaults to the symbol's whole range. The symbol "discount" varies the
        discount, even where the model gives it a number.

        >>> rest = MarkovDecisionProcess(
        ...     {"quit": {"s": {"end": 1}}, "stay": {"s": {"s": 1}}},
        ...     {"quit": {"s": 3}, "stay": {"s": 1}}, "gamma", states=["s", "end"],
        ... )
        >>> rest.thresholds("gamma").value
        [2/3]
        """
        return self.ask("thresholds", symbol=symbol, interval=interval)

    def policy_regions(self, symbol: object, interval: object = None) -> Answer:
        """The optimal actions and values on each piece of the symbol's range; see `thresholds`.

        With a list of symbols, each piece is a region given by polynomial inequalities.

        >>> car.policy_regions("discount")["0 ≤ γ < 1"]["warm"]["actions"]
        ['slow']
        """
        return self.ask("policy_regions", symbol=symbol, interval=interval)

    def blackwell_policy(self) -> Answer:
        """The first policy that is optimal for all discounts near 1, whatever the model's own is.

        >>> car.blackwell_policy().value
        {'cool': 'fast', 'warm': 'slow'}
        """
        return self.ask("blackwell_policy")

    def optimality_conditions(self, policy: object) -> Answer:
        """For each other action, when it is no better. The policy is optimal where all hold.

        >>> car.optimality_conditions("slow").value
        {'cool': {'fast': False}, 'warm': {'fast': True}}
        """
        return self.ask("optimality_conditions", policy=policy)

    def policy_gradient(self, start: object, policy: object) -> Answer:
        """The derivative of Σ start(s) V^π(s) in each symbol of the policy.

        >>> policy = {"cool": {"fast": "p", "slow": "1 - p"}, "warm": "slow"}
        >>> car.policy_gradient("cool", policy).at(p=0)["p"]
        2
        """
        return self.ask("policy_gradient", start=start, policy=policy)

    def best_parameter(self, symbol: object, start: object, policy: object) -> Answer:
        """The value of one symbol with the best Σ start(s) V^π(s), and that return.

        The ends of the symbol's range count.

        >>> policy = {"cool": {"fast": "p", "slow": "1 - p"}, "warm": "slow"}
        >>> car.best_parameter("p", "cool", policy).items()
        [('p', 1), ('return', 7/2)]
        """
        return self.ask("best_parameter", symbol=symbol, start=start, policy=policy)

    # Claims about the model. `.explain()` gives the argument.

    def proof(self, claim: str, policy: object, start: object = "uniform") -> Answer:
        """Both sides of an identity: "bellman", "stochastic", "average" or "occupancy".

        They are V = r + γ P V; the rows of P^π add up to 1; V = Σ π Q; and
        Σ start · V = Σ d · r / (1 - γ).

        >>> car.proof("average", "slow")
              left  right
        cool  2     2
        warm  2     2
        """
        return self.ask("proof", claim=claim, policy=policy, start=start)

    def contraction(self, values: object, other_values: object, policy: object = None) -> Answer:
        """‖u - v‖, ‖T u - T v‖ and its bound γ ‖u - v‖; T is optimal unless a policy is given.

        >>> car.contraction([4, 0, 0], 0)
        before  4
        after   1
        bound   2
        """
        return self.ask("contraction", values=values, other_values=other_values, policy=policy)

    def audit(self, start: object = None) -> Answer:
        """What is odd: unreachable states, infeasible or dominated actions, and endless loops.

        Without a start, a state is unreachable if no other state leads to it.

        >>> car.audit()["paying loops"]
        {'cool': ['slow', 'fast'], 'warm': ['slow']}
        """
        return self.ask("audit", start=start)
