"""What every public model can do, and the making of one from a file or from data."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Self

from markov_exact.algebra.values import Value
from markov_exact.api.answer import Answer
from markov_exact.api.conversions import sympy_value
from markov_exact.api.guessing import naming_keywords, no_attribute
from markov_exact.errors import listed
from markov_exact.formats.files import FileName
from markov_exact.formats.model_files import load_model, save_model
from markov_exact.formats.shorthands import read_model, saved_data
from markov_exact.limits import MAX_EXPLORED_STATES
from markov_exact.models import base
from markov_exact.models.chains import Chain
from markov_exact.models.exploring import explored
from markov_exact.models.from_data import model_from_data
from markov_exact.models.processes import NO_DISCOUNT, DecisionProcess, as_process
from markov_exact.models.to_data import model_to_data
from markov_exact.questions.guesses import meant
from markov_exact.questions.question import ask, read_values
from markov_exact.questions.table import all_quantities, kinds_for, rows_named

if TYPE_CHECKING:
    import sympy

    from markov_exact.plots import Diagram
    from markov_exact.solutions.document import Document

_PUBLIC_CLASS: dict[type[base.Model], type[PublicModel]] = {}


class PublicModel:
    """An immutable, valid model. Keyword arguments are the keys of a model file."""

    _kind: ClassVar[type[base.Model]]
    _model: base.Model

    def __init_subclass__(cls) -> None:
        if "_kind" in vars(cls):
            _PUBLIC_CLASS.setdefault(cls._kind, cls)
        naming_keywords(cls)

    def __init__(self, **data: object) -> None:
        self._model = model_from_data(data, self._kind)

    @property
    def states(self) -> tuple[Hashable, ...]:
        """In the order of every answer."""
        return tuple(self._model.states)

    @property
    def symbols(self) -> tuple[str, ...]:
        """The names of the symbols in the model."""
        return tuple(sorted(self._model.symbols))

    def ask(self, quantity: str, /, **args: object) -> Answer:
        """Any quantity by its name: `chain.ask("hitting-time", target="rain")`."""
        return Answer.to(ask(self._model, quantity, args))

    def at(self, values: Mapping[Any, object] | None = None, /, **named: object) -> Self:
        """A new model, with values put in for symbols: `.at(p="1/4")`, or `.at({"lambda": 2})`."""
        point = read_values(self._model, {**(values or {}), **named})
        changed: Self = public(self._model.at(point))
        return changed

    def diagram(self, policy: object = None) -> Diagram:
        """The state diagram; of a decision process, one for each action or that under a `policy`.

        >>> import markov_exact as mx
        >>> mx.MarkovChain([["1 - p", "p"], [0, 1]]).diagram().svg()
        '<svg ...>1 − p</text>...</svg>'
        """
        from markov_exact.plots import diagram

        return diagram(self._model, policy)

    def describe(self) -> Document:
        """The model as a solution states it, with its matrices. A notebook shows this.

        >>> import markov_exact as mx
        >>> "1 - p" in str(mx.MarkovChain([["1 - p", "p"], [0, 1]]).describe())
        True
        """
        from markov_exact.solutions.describing import describe
        from markov_exact.solutions.document import Document
        from markov_exact.solutions.settings import Notation

        return Document("", tuple(describe(self._model, Notation())))

    def _discount(self) -> sympy.Expr | None:
        """γ in SymPy; None if the model gives none.

        >>> car.discount, weather.discount
        (1/2, 1/2)
        """
        gamma = as_process(self._model).gamma
        return None if gamma == NO_DISCOUNT else self._in_sympy(gamma)

    def _in_sympy(self, part: Value) -> sympy.Basic:
        return sympy_value(part, self._model)

    if not TYPE_CHECKING:  # or the type checker would let every name pass

        def __getattr__(self, name):
            raise no_attribute(self, name, None if name.startswith("_") else self._asked_of(name))

    def _asked_of(self, guess: str) -> str | None:
        """Advice, where the guess is a quantity of another kind of model."""
        own = [name for name in dir(self) if not name.startswith("_")]
        rows = all_quantities()
        name = meant(guess, [*own, *(row.name for row in rows)], rows, nearly=False)
        if name is None or name in own or meant(guess, own, rows, nearly=False):
            return None
        kinds = [row.kind for row in rows_named(name)]
        if Chain in kinds and isinstance(self._model, DecisionProcess):
            best = f", or ask for `optimal_{name}`" * (f"optimal_{name}" in own)
            return f"give it a policy first, as in `.under(policy).{name}()`{best}."
        return f"`{name}` is asked of a {kinds_for(name)}."

    def _repr_html_(self) -> str:
        return self.describe().html(standalone=False)

    def to_data(self) -> dict[str, Any]:
        """The data of a model file, which `from_data` reads back; the rules, if it had any."""
        rules = self._model.rules
        is_listed = rules and rules.family and self.states  # a family gives its transitions
        return model_to_data(self._model) if is_listed else saved_data(self._model)

    def save(self, path: FileName) -> None:
        """Write a YAML or JSON file that `load` reads back as an equal model."""
        save_model(self._model, path)

    def __eq__(self, other: object) -> bool:
        """Names are compared as text, because a file keeps no more of them."""
        if not isinstance(other, PublicModel):
            return NotImplemented
        data = model_to_data if self.states and other.states else saved_data
        return data(self._model) == data(other._model)

    def __hash__(self) -> int:
        return hash(tuple(map(str, self.states)))

    def __repr__(self) -> str:
        symbols = f" in {listed(self.symbols)}" if self.symbols else ""
        return f"<{type(self).__name__} on {listed(self.states)}{symbols}>"


def public(model: base.Model) -> Any:
    """The public object for a model that is already valid."""
    if isinstance(model, base.Unlisted):  # few models are, so that loads late
        kind = import_module("markov_exact.api.general_size").public_class(model)
    else:
        kind = _PUBLIC_CLASS[type(model)]
    wrapper = object.__new__(kind)
    wrapper._model = model
    return wrapper


def from_data(data: Mapping[str, object]) -> Any:
    """The model described by a mapping with the keys of a model file."""
    return public(read_model(data))


def from_function(
    step: Callable[[Any], object],
    start: Hashable,
    *,
    continuous: bool = False,
    limit: int = MAX_EXPLORED_STATES,
    **keys: object,
) -> Any:
    """The model on the states that `step` reaches from `start`; at most `limit` of them.

    `step(state)` gives `{next state: probability}`, such a mapping for each action, or nothing
    where the chain stays. With `continuous` it gives rates. The keywords are a model file's, and
    `rewards` or `costs` may be a function of the state, then any action, then the next state.

    >>> run = from_function(lambda k: {k + 1: "1/2", 0: "1/2"} if k < 2 else {}, 0)
    >>> run.hitting_time(2)[0]
    6
    """
    return from_data(explored(step, start, continuous, limit, keys))


def load(path: FileName, **settings: object) -> Any:
    """The model in a file: YAML, JSON, or a table that holds a transition matrix.

    Keywords add to the file's keys or replace them: `load("p.csv", orientation="columns")`.
    """
    return public(load_model(path, settings))
