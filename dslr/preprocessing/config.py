"""The training options, their defaults and their validation.

To add an option, add a line to `TrainingConfig`, `TrainingOptions` and cli/training_options.py.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import wraps
from inspect import Parameter, signature
from math import inf, ulp
from numbers import Real
from typing import Any, NamedTuple, TypedDict, TypeVar

from dslr.data.values import to_builtin
from dslr.errors import UsageError, format_names, quote_text
from dslr.learn.optimizers import OPTIMIZERS
from dslr.preprocessing.bag_of_words import WORDS_TERM

Function = TypeVar("Function", bound=Callable[..., Any])


class ModelDefaults(NamedTuple):
    """The defaults that depend on the kind of model, and the options that it ignores."""

    l2: float
    optimizer: str
    unused_options: Sequence[str]
    is_regressor: bool = False


MODEL_DEFAULTS = {
    "logistic": ModelDefaults(1.0, "lbfgs", ["hidden"]),
    "linear": ModelDefaults(
        0.0, "newton-cg", ["hidden", "multiclass", "balance", "positive"], is_regressor=True
    ),
    "network": ModelDefaults(1e-3, "adam", ["multiclass"]),
}
BALANCE_WARNING = (
    "with --balance the probabilities are no longer frequencies: they are what they would be if "
    "every class were equally common"
)
CHOICES = {
    "model": MODEL_DEFAULTS.keys(),
    "multiclass": ("softmax", "ovr"),
    "optimizer": OPTIMIZERS.keys(),
    "scale": ("standard", "minmax", "none"),
}
# The valid values of the numeric options: the type, lower <= value < upper, and a description.
COUNT = (int, 1, inf, "a whole number, 1 or more")
NON_NEGATIVE = (Real, 0, 1e30, "a number, 0 or more")
FRACTION = (Real, 0, 1, "a fraction such as 0.2, below 1")
RANGES: dict[str, tuple[Any, float, float, str]] = {
    "epochs": COUNT,
    "batch_size": COUNT,
    "degree": COUNT,
    "hidden": COUNT,
    "l1": NON_NEGATIVE,
    "l2": NON_NEGATIVE,
    "tolerance": NON_NEGATIVE,
    "epsilon": NON_NEGATIVE,
    "learning_rate": (Real, ulp(0), inf, "a number above 0"),
    "holdout": FRACTION,
    "validation": FRACTION,
}


class TrainingConfig(NamedTuple):
    """Validated options, from `build_config`. docs/training.md describes each."""

    features: Sequence[str] = ()
    drop: Sequence[str] = ()
    categorical: Sequence[str] = ()
    reference: Sequence[str] = ()
    frequency: str | None = None
    model: str = "logistic"
    multiclass: str = "softmax"
    optimizer: str = "lbfgs"
    learning_rate: float | None = None
    epochs: int | None = None
    batch_size: int = 32
    l1: float | None = None
    l2: float = 1.0
    tolerance: float = 1e-4
    epsilon: float = 1e-5
    degree: int = 1
    scale: str = "standard"
    balance: bool = False
    positive: str | None = None
    hidden: Sequence[int] = (16,)
    holdout: float | None = None
    validation: float = 0.0
    group: Sequence[str] = ()
    time: str | None = None
    test: str | None = None
    seed: int = 0

    @property
    def is_balanced(self) -> bool:
        return self.balance and not self.is_regressor

    @property
    def group_columns(self) -> Sequence[str]:
        """The column names in `group`. There are none for `--group none`."""
        return [name for name in self.group if name.lower() != "none"]

    @property
    def detects_dependence(self) -> bool:
        """Whether to look for groups, times and duplicates. `--group none` turns that off."""
        return not self.group or bool(self.group_columns)

    @property
    def is_regressor(self) -> bool:
        return MODEL_DEFAULTS[self.model].is_regressor

    def validate(self) -> TrainingConfig:
        """Raise UsageError for a number out of range, or for options that cannot be combined."""
        for name, (number_type, lower, upper, description) in RANGES.items():
            value = getattr(self, name)
            numbers = (value or [0]) if name == "hidden" else [value]  # no layer is invalid too
            is_valid = all(isinstance(x, number_type) and lower <= x < upper for x in numbers)
            if value is not None and not is_valid:
                raise UsageError(f"{format_flag(name)} must be {description}, got {value!r}")
        if self.is_regressor and self.positive is not None:
            raise UsageError(
                "a linear model always counts the last class as 1. Leave out --positive"
            )
        if self.model == "network" and self.optimizer.startswith("newton"):
            raise UsageError("a network has no Hessian for newton. Use --optimizer adam or lbfgs")
        if self.l1 and self.model == "network":
            raise UsageError("--l1 needs --model linear or logistic. For a network, use --l2")
        if self.l1 and self.optimizer != "proximal":
            raise UsageError(
                f"{self.optimizer} cannot minimize the --l1 penalty, which has no derivative at 0. "
                "Use --optimizer proximal, or leave out --optimizer"
            )
        return self


class TrainingOptions(TypedDict, total=False):
    """The types that a caller may pass for the fields of `TrainingConfig`."""

    features: Sequence[str]
    drop: Sequence[str]
    categorical: Sequence[str]
    reference: Sequence[str] | Mapping[str, object]  # ["race=white"], or {"race": "white"}
    frequency: str | None
    model: str
    multiclass: str
    optimizer: str | None
    learning_rate: float | None
    epochs: int | None
    batch_size: int
    l1: float | None
    l2: float | None
    tolerance: float
    epsilon: float
    degree: int
    scale: str
    balance: bool
    positive: object
    hidden: Sequence[int]
    holdout: float | None
    validation: float
    group: Sequence[str]
    time: str | None
    test: str | None
    seed: int


# In a signature, None stands for a default that depends on the model.
OPTION_DEFAULTS = {**TrainingConfig._field_defaults, "optimizer": None, "l2": None}
SPLIT_OPTIONS = {"holdout", "validation", "group", "time", "test"}


def accept_options(
    names: Container[str] = OPTION_DEFAULTS, **own_defaults: Any
) -> Callable[[Function], Function]:
    """Decorate a function so that its `**options` are exactly the training options in `names`.

    `help` lists them, each one that is left out is passed with its default, and any other keyword
    is a TypeError. `own_defaults` replace entries of `OPTION_DEFAULTS`.
    """
    keywords = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=own_defaults.get(name, default))
        for name, default in OPTION_DEFAULTS.items()
        if name in names
    ]

    def decorate(function: Any) -> Any:
        declared = signature(function)
        *parameters, _ = declared.parameters.values()  # the last is **options
        expanded = declared.replace(parameters=parameters + keywords)

        @wraps(function)
        def call_with_defaults(*args: Any, **kwargs: Any) -> Any:
            bound = expanded.bind(*args, **kwargs)
            bound.apply_defaults()
            return function(**bound.arguments)

        vars(call_with_defaults)["__signature__"] = expanded
        return call_with_defaults

    return decorate


def build_config(**options: Any) -> TrainingConfig:
    """Validate `options`. One that is left out, or None, gets its model's default.

    >>> build_config(model="linear").l2
    0.0
    """
    given = {
        name: _normalize_option(name, to_builtin(value))
        for name, value in options.items()
        if value is not None
    }
    kind = MODEL_DEFAULTS[given.get("model", "logistic")]
    has_words = any(map(WORDS_TERM.fullmatch, given.get("features", ())))
    if has_words and kind.is_regressor and given.get("l2") != 0:
        # With more words than rows, unpenalized least squares interpolates the training rows.
        # Ridge regression is well conditioned, so L-BFGS solves it in fewer passes.
        kind = kind._replace(l2=1.0, optimizer="lbfgs")
    if "l1" in given:  # even 0, so that every fit along a lasso path has the same l2
        kind = kind._replace(l2=0.0, optimizer="proximal" if given["l1"] else kind.optimizer)
    given = {"l2": kind.l2, "optimizer": kind.optimizer, **given}
    return TrainingConfig(**given).validate()


def _normalize_option(name: str, value: Any) -> Any:
    """Check the option `name`, and convert `value` to its type in `TrainingConfig`."""
    if name not in OPTION_DEFAULTS:
        raise UsageError(f"no option '{name}'. The options are {format_names(OPTION_DEFAULTS)}")
    if name in CHOICES and str(value) not in CHOICES[name]:
        raise UsageError(
            f"--{name} must be one of {format_names(CHOICES[name])}, got {quote_text(str(value))}"
        )
    if isinstance(value, Mapping):  # the reference levels, by column
        value = [f"{column}={label}" for column, label in value.items()]
    if OPTION_DEFAULTS[name] == ():  # a list of column names, which may be given as numbers
        return tuple(map(str, ensure_iterable(value)))
    if name in ("frequency", "time"):
        return str(value)
    if name == "hidden":
        return tuple(map(to_builtin, ensure_iterable(value)))
    return value


def format_flag(name: str) -> str:
    """The option `name` as it is typed on the command line."""
    return "--" + name.replace("_", "-")


def ensure_iterable(value: Any) -> Iterable[Any]:
    """`value` if it is an iterable other than a string, and otherwise `[value]`."""
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def find_unused_options(config: TrainingConfig) -> list[str]:
    """The flags of options that differ from their default, but that `config` ignores."""
    ignored = list(MODEL_DEFAULTS[config.model].unused_options)
    if not OPTIMIZERS[config.optimizer].default_learning_rate:
        ignored.append("learning_rate")
    return [format_flag(name) for name in ignored if getattr(config, name) != OPTION_DEFAULTS[name]]
