"""Errors for a wrong guess at a method or a keyword, which name the right one."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from inspect import CO_VARKEYWORDS
from types import FunctionType

from markov_exact.errors import QuestionError, UnknownNameError
from markov_exact.questions.guesses import advice_on_argument, meant
from markov_exact.questions.table import all_quantities


class UnknownKeywordError(QuestionError, TypeError):
    """A keyword that a method does not take."""


class UnknownAttributeError(UnknownNameError, AttributeError):
    """A method or an attribute that does not exist."""


def naming_keywords(cls: type) -> None:
    """Make each public method of a class name the keyword that a wrong one stands for."""
    for name, method in list(vars(cls).items()):
        if isinstance(method, FunctionType) and not name.startswith("_"):
            setattr(cls, name, _checked(method))


def _checked(method: FunctionType) -> Callable[..., object]:
    code = method.__code__
    known = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
    if code.co_flags & CO_VARKEYWORDS:
        return method

    @wraps(method)
    def checked(*args: object, **named: object) -> object:
        for guess in named:
            if guess not in known:
                advice = advice_on_argument(guess, known)
                raise UnknownKeywordError(f"`{method.__name__}` has no `{guess}`; {advice}")
        return method(*args, **named)

    return checked


def no_attribute(owner: object, guess: str, advice: str | None = None) -> AttributeError:
    """Without `advice`, the error names the nearest public attribute."""
    opening = f"'{type(owner).__name__}' object has no attribute '{guess}'"
    if guess.startswith("_"):
        return AttributeError(opening)
    own = [x for x in dir(owner) if not x.startswith("_")]
    name = None if advice else meant(guess, own, all_quantities())
    advice = advice or (f"did you mean '{name}'?" if name else "`dir()` lists those that it has.")
    return UnknownAttributeError(f"{opening}; {advice}", found=guess, suggestion=name)
