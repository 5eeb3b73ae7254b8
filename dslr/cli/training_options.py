"""The training options, shared by train, compare, trace and report."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from dslr.cli.options import add_data, add_target, get_given_options
from dslr.errors import UsageError, format_names, quote_text
from dslr.preprocessing.config import CHOICES, OPTION_DEFAULTS, format_flag


class Option(NamedTuple):
    """How one training option is parsed, and its help text."""

    parse: Callable[[str], Any]
    help: str
    default: str | None = None  # a description, where the value in OPTION_DEFAULTS is not enough
    metavar: str | None = None


GROUPS = {
    "what to learn from": {
        "features": Option(
            str,
            "use only these columns, or terms: log(x+1), x<16, x^2, a:b, words(text)",
            "all that are usable",
        ),
        "drop": Option(str, "exclude these columns"),
        "categorical": Option(str, "numeric columns to treat as categorical"),
        "reference": Option(
            str, "the reference level of a categorical column", "the first", "COLUMN=VALUE"
        ),
        "degree": Option(int, "add products of up to this many numeric columns"),
        "frequency": Option(str, "the column of frequency weights", metavar="COLUMN"),
        "positive": Option(str, "the positive class of two", "the one that sorts last"),
    },
    "the model": {
        "model": Option(str, "the kind of model"),
        "multiclass": Option(str, "for more than two classes; ovr is one-vs-all"),
        "hidden": Option(int, "units in each hidden layer of a network", "16"),
        "l1": Option(float, "the L1 penalty (the lasso), which sets weights to exactly 0"),
        "l2": Option(
            float,
            "the L2 penalty on the weights",
            "1; 0 with --l1, or for linear without words; 0.001 for a network",
        ),
        "balance": Option(bool, "give every class the same total weight"),
        "scale": Option(str, "how to scale numeric columns"),
    },
    "how to fit it": {
        "optimizer": Option(
            str,
            "the method that minimizes the cost",
            "lbfgs; newton-cg for linear, except on penalized words; adam for a network; "
            "proximal with --l1",
        ),
        "learning_rate": Option(
            float, "the step size of gradient descent", "computed from the data"
        ),
        "epochs": Option(int, "the maximum number of passes over the rows", "set by the optimizer"),
        "batch_size": Option(int, "rows per step, for minibatch and adam"),
        "tolerance": Option(float, "the convergence tolerance"),
        "epsilon": Option(float, "stop gradient descent when the cost changes by less"),
    },
    "how to score it": {
        "holdout": Option(
            float,
            "score on one split, with this fraction of the rows",
            "0.2; up to 5,000 rows, five folds pooled",
        ),
        "test": Option(
            str,
            'score on the rows that meet a condition, such as "Year>=2005"',
            metavar="CONDITION",
        ),
        "group": Option(
            str,
            "rows that share all these columns are a group, which no split divides; none splits "
            "by row",
            "an identifier that repeats",
            "COLUMN",
        ),
        "time": Option(
            str, "train on earlier rows and score on later ones, by this column", "dates", "COLUMN"
        ),
        "validation": Option(float, "the fraction of rows used for early stopping"),
        "seed": Option(int, "for splits, batches and initial weights"),
    },
}
OPTIONS = {name: option for group in GROUPS.values() for name, option in group.items()}
LIST_OPTIONS = {name for name in OPTIONS if isinstance(OPTION_DEFAULTS[name], tuple)}


def add_training_options(
    parser: ArgumentParser, names: Collection[str] = OPTIONS, defaults: Mapping[str, Any] = {}
) -> None:
    """Add the options in `names`. `defaults` are for the help only: `build_config` applies them."""
    add_target(parser)
    for title, options in GROUPS.items():
        group = parser.add_argument_group(title)
        for name in options:
            if name in names:
                group.add_argument(format_flag(name), **_build_argument_spec(name, defaults))
    add_data(parser)


def _build_argument_spec(name: str, defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of `add_argument` for the option `name`."""
    option = OPTIONS[name]
    if option.parse is bool:
        return {"action": "store_const", "const": True, "help": option.help}
    default = defaults.get(name, option.default or OPTION_DEFAULTS[name])
    if default in (None, ()):
        default = "none"
    spec: dict[str, Any] = {"type": option.parse, "help": f"{option.help} (default: {default})"}
    if name in CHOICES:
        spec["choices"] = list(CHOICES[name])
    else:
        spec["metavar"] = option.metavar or ("NAME" if option.parse is str else "N")
    if name in LIST_OPTIONS:
        spec.update(nargs="+", action="extend")
    return spec


def get_training_options(args: Namespace) -> dict[str, Any]:
    """The training options that were given, in the order of `TrainingConfig`."""
    return get_given_options(args, *OPTION_DEFAULTS)


def parse_variation(text: str) -> tuple[str, list[Any]]:
    """The option and the values in one --vary. A plus joins the items of one value.

    >>> parse_variation("hidden=8,16+8")
    ('hidden', [[8], [16, 8]])
    """
    flag, _, values = text.partition("=")
    name = flag.strip().lstrip("-").replace("-", "_")
    options = {**OPTIONS, "rows": Option(int, "the size of the training set")}
    if name not in options or not values:
        raise UsageError(
            f"--vary {quote_text(text)}: write OPTION=A,B with one of {format_names(options)}"
        )
    is_boolean = options[name].parse is bool
    parse = _parse_boolean if is_boolean else options[name].parse
    words = map(str.strip, values.split(","))
    try:
        if name in LIST_OPTIONS:
            return name, [[parse(item) for item in word.split("+") if item] for word in words]
        return name, list(map(parse, words))
    except (ValueError, KeyError):
        expected = "yes or no" if is_boolean else "numbers, such as 1,2"
        raise UsageError(f"--vary {quote_text(text)}: the values must be {expected}") from None


def _parse_boolean(word: str) -> bool:
    yes, no = ("yes", "true", "on", "1"), ("no", "false", "off", "0")
    return {**dict.fromkeys(yes, True), **dict.fromkeys(no, False)}[word.lower()]
