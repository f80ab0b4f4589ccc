"""A folder for each topic. Its `__init__` holds its quantities; beside it lie their parts:

theory.py     the mathematics: pure functions that return a record of their working
equations.py  the equations that define a quantity, as data, where there are such
floats.py     the same answer from NumPy by another route; it never imports a `theory`
explain.py    the record as a worked solution
mistakes.py   the steps of a hand calculation, and what goes wrong in each
plots.py      a picture, where the shape of the answer does not give the best one
"""

# In the order of a course, which reports and lists follow, each with its heading in a menu.
TOPICS = {
    "matrix": "The matrix",
    "structure": "Classes and periods",
    "evolution": "After some time",
    "stationary": "Stationary distributions",
    "absorption": "Absorption",
    "hitting": "Hitting",
    "hitting_distribution": "Hitting",
    "passage": "Passage and return",
    "long_run": "The long run",
    "events": "Events and moments",
    "spectrum": "Eigenvalues and mixing",
    "mixing": "Eigenvalues and mixing",
    "new_chains": "New chains",
    "pagerank": "PageRank",
    "continuous": "Continuous time",
    "hidden": "Hidden states",
    "branching": "Branching processes",
    "optimal": "Optimal control",
    "reachability": "Optimal control",
    "evaluation": "Values and rewards",
    "action_sequence": "Values and rewards",
    "occupancy": "Values and rewards",
    "average": "Values and rewards",
    "comparison": "Values and rewards",
    "sweeps": "Iteration",
    "horizon": "Finite horizon",
    "linear_program": "Linear programme",
    "thresholds": "Dependence on symbols",
    "tuning": "Dependence on symbols",
    "claims": "Proofs and audit",
    "audit": "Proofs and audit",
    "general_size": "For a general size",
}
