"""Quantities that are derived from others by a formula."""

import ast
import keyword
import re
import threading
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from simpleeval import SimpleEval

from elicitation_core.arrays import Array
from elicitation_core.distributions.sampling import Marginal, draw
from elicitation_core.errors import InputError
from elicitation_core.numbers import listed

MAX_LENGTH = 200
FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "exp": (1, np.exp),
    "log": (1, np.log),
    "ln": (1, np.log),
    "sqrt": (1, np.sqrt),
    "abs": (1, np.abs),
    "logit": (1, special.logit),
    "expit": (1, special.expit),
    "min": (2, np.minimum),
    "max": (2, np.maximum),
}
# These are NumPy's operators, which neither build huge integers nor raise on overflow.
_OPERATORS = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.float_power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
# In Python 3.11, two threads that parse at once can raise a SystemError.
_PARSING = threading.Lock()
_SPELLINGS = str.maketrans({"^": "**", "×": "*", "·": "*", "÷": "/", "−": "-", "–": "-"})


def symbol(typed: str) -> str:
    """Return a typed name as a formula's symbol, refusing one that is invalid or reserved."""
    name = unicodedata.normalize("NFKC", typed.strip())
    if not name.isidentifier() or keyword.iskeyword(name) or name in FUNCTIONS or len(name) > 30:
        raise InputError(
            f"“{name[:30]}” cannot be a symbol. Use a short word that starts with a letter. Some "
            "words, such as “lambda” and “log”, are reserved."
        )
    return name


class Formula:
    """A parsed arithmetic formula over named values. An error marks its position with ▸.

    >>> float(Formula("(1 - eta) * psi", ["eta", "psi"])({"eta": 0.75, "psi": 0.5}))
    0.125
    """

    def __init__(self, text: str, symbols: Collection[str]) -> None:
        if not 0 < len(text.strip()) <= MAX_LENGTH:
            raise InputError(f"A formula must have from 1 to {MAX_LENGTH} characters.")
        self._text, self._symbols = " ".join(text.translate(_SPELLINGS).split()), symbols
        self.used: set[str] = set()
        # Python would drop what follows a #, and read 1_0 as 10.
        if stray := re.search(r"[^\w .,+*/()-]|(?<![^\W\d])\b\d+_", self._text):
            raise self._fault(stray.start(), "This has no meaning in a formula")
        if joined := re.search(r"\b\d[\d.]*(?![eE][+-]?\d)(?=[^\W\d])", self._text):
            raise self._fault(joined.end(), "Put * here, to multiply")
        try:
            with _PARSING:
                self._tree = ast.parse(self._text, mode="eval").body
        except SyntaxError as error:
            place = error.offset - 1 if error.offset else len(self._text)
            problem = "Something is missing or out of place. Check the brackets and signs"
            raise self._fault(place, problem) from None
        self._check(self._tree)

    def _fault(self, place: int, problem: str) -> InputError:
        """Return an error that shows the formula with a mark at the faulty position."""
        return InputError(f"{problem}: {self._text[:place]}▸{self._text[place:]}")

    def _check(self, node: ast.expr) -> None:
        """Refuse any syntax that a formula may not contain, and record the symbols used."""
        place, inside = len(self._text.encode()[: node.col_offset].decode()), []
        match node:
            case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
                node.value = float(value)
            case ast.Name(id=name) if name in self._symbols:
                self.used.add(name)
            case ast.Name(id=name):
                known = listed(list(self._symbols))
                raise self._fault(place, f"“{name}” is not one of the symbols, {known}")
            case ast.BinOp() if type(node.op) in _OPERATORS:
                inside = [node.left, node.right]
            case ast.UnaryOp() if type(node.op) in _OPERATORS:
                inside = [node.operand]
            case ast.Call(func=ast.Name(id=name), keywords=[]) if name in FUNCTIONS:
                if len(inside := node.args) != FUNCTIONS[name][0]:
                    needs = "one value" if FUNCTIONS[name][0] == 1 else "two values"
                    raise self._fault(place, f"“{name}” takes {needs}")
            case ast.Call():
                known = listed(list(FUNCTIONS))
                raise self._fault(place, f"Use * to multiply, or one of the functions {known}")
            case _:
                raise self._fault(place, "Use numbers with a decimal point, symbols and + - * / ^")
        for child in inside:
            self._check(child)

    def __call__(self, values: Mapping[str, ArrayLike]) -> Array:
        functions = {name: function for name, (_, function) in FUNCTIONS.items()}
        with np.errstate(all="ignore"):
            found = SimpleEval(_OPERATORS, functions, values).eval(self._text, self._tree)
        if not (np.abs(found) < 1e100).all():
            raise InputError(
                f"“{self._text}” has no value for some plausible inputs. It may divide by zero, "
                "or take the logarithm or root of a negative number."
            )
        return np.asarray(found, dtype=float)

    def swings(self, inputs: Mapping[str, Marginal]) -> dict[str, tuple[float, float]]:
        """Return the formula's value at each input's 5th and 95th percentiles (a tornado analysis).

        The other inputs are held at their medians. The most influential input comes first.
        """
        medians = {name: inputs[name].ppf(0.5) for name in sorted(self.used)}
        found = {name: self({**medians, name: inputs[name].ppf([0.05, 0.95])}) for name in medians}
        order = sorted(found, key=lambda name: -np.ptp(found[name]))
        return {name: (float(found[name][0]), float(found[name][1])) for name in order}


@dataclass(frozen=True, eq=False)
class Derivation:
    """Simulated values of a formula, with its one-way sensitivity to each input (`swings`)."""

    samples: Array
    swings: dict[str, tuple[float, float]]

    def ppf(self, q: ArrayLike) -> Any:
        """Return these quantiles of the simulated values."""
        return np.quantile(self.samples, np.asarray(q, dtype=float))


def derive(
    formula: str, inputs: Mapping[str, Marginal], n: int = 10_000, seed: int = 1
) -> Derivation:
    """Simulate the distribution of a formula of independent quantities, from stratified draws.

    Args:
        formula: Arithmetic, with exp, log, ln, sqrt, abs, logit, expit, min and max.
        inputs: {symbol: its distribution}.
        n, seed: The number of draws, and what makes them repeatable.

    Returns:
        The `samples`, their `ppf`, and `swings`: the formula at each input's 5th and 95th
        percentiles, with the others at their medians.

    >>> from scipy.stats import uniform
    >>> round(float(derive("a * b", {"a": uniform(), "b": uniform()}).samples.mean()), 2)
    0.25
    """
    parsed, generator = Formula(formula, inputs), np.random.default_rng(seed)
    if fixed := [name for name in parsed.used if not hasattr(inputs[name], "ppf")]:
        raise InputError(f"“{fixed[0]}” is not a distribution. Write a number in the formula.")
    samples = parsed({name: draw(inputs[name], n, generator) for name in sorted(parsed.used)})
    return Derivation(np.broadcast_to(samples, n), parsed.swings(inputs))
