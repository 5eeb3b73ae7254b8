"""scikit-learn's estimator protocol, without importing scikit-learn or numpy."""

from __future__ import annotations

import sys
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dslr.errors import DslrError, UsageError, format_names
from dslr.preprocessing.config import (
    MODEL_DEFAULTS,
    OPTION_DEFAULTS,
    SPLIT_OPTIONS,
    TrainingConfig,
    TrainingOptions,
    accept_options,
    build_config,
)

if TYPE_CHECKING:
    from typing import Unpack


class Estimator:
    """Stores each training option as an attribute, unchanged. `fit` validates them."""

    kind: str  # the value of --model
    option_names: list[str]  # the options that affect this kind of model
    layers: Any

    def __init__(self, **options: Unpack[TrainingOptions]) -> None:
        """docs/training.md describes the options. The default for None depends on the model."""
        vars(self).update(options)

    def __init_subclass__(cls) -> None:
        """Give each kind of model a constructor that takes only its own options."""
        if "kind" in vars(cls):
            excluded = {"model", *SPLIT_OPTIONS, *MODEL_DEFAULTS[cls.kind].unused_options}
            cls.option_names = [name for name in OPTION_DEFAULTS if name not in excluded]
            cls.__init__ = accept_options(cls.option_names)(Estimator.__init__)  # type: ignore[method-assign]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The options by name. `deep` has no effect, since no option is an estimator."""
        return {name: vars(self)[name] for name in self.option_names}

    def set_params(self, **options: Any) -> Any:
        """Set `options` for the next `fit`, and discard the weights."""
        for name in options:
            if name not in self.option_names:
                raise UsageError(
                    f"{type(self).__name__} has no option '{name}'. Its options are "
                    f"{format_names(self.option_names)}; dslr.train also has those that split rows"
                )
        vars(self).update(options)
        self._reset()
        return self

    def _reset(self) -> None:
        """Discard the weights and the cached `config`."""
        self.layers = ()
        vars(self).pop("config", None)

    @cached_property
    def config(self) -> TrainingConfig:
        """The validated options of the last fit. Assigning to an option does not change it."""
        return build_config(**self.get_params(), model=self.kind)

    def __repr__(self) -> str:
        changed = (
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(OPTION_DEFAULTS[name])  # != on an array is elementwise
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    @property
    def is_regressor(self) -> bool:
        return MODEL_DEFAULTS[self.kind].is_regressor

    @property
    def _estimator_type(self) -> str:
        return "regressor" if self.is_regressor else "classifier"

    def require_fitted(self) -> None:
        """Raise NotFittedError if there are no weights.

        If the program has imported scikit-learn, the error is an instance of its class too.
        """
        if not self.layers:
            exceptions = sys.modules.get("sklearn.exceptions")
            base = getattr(exceptions, "NotFittedError", AttributeError)
            raise type("NotFittedError", (DslrError, base), {})(
                f"This {type(self).__name__} instance is not fitted yet. Call fit first"
            )

    def __sklearn_is_fitted__(self) -> bool:
        return bool(self.layers)

    def __sklearn_tags__(self) -> Any:
        utils = sys.modules["sklearn.utils"]  # only scikit-learn calls this, so it is imported
        tags = utils.Tags(self._estimator_type, utils.TargetTags(required=True))
        tags.input_tags = utils.InputTags(allow_nan=True, string=True, sparse=True)
        if self.is_regressor:
            tags.regressor_tags = utils.RegressorTags()
        else:
            tags.classifier_tags = utils.ClassifierTags()
        return tags


def to_array(values: Any) -> Any:
    """`values` as an array if the program has imported numpy, and otherwise unchanged."""
    numpy = sys.modules.get("numpy")
    return numpy.array(values) if numpy else values
