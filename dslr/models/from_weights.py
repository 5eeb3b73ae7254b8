"""Wrap weights that were fitted with `learn` alone in a model, so that they can be serialized."""

from collections.abc import Sequence

from dslr.data.table import Table
from dslr.learn.cost import Layer
from dslr.models import create_model
from dslr.models.model import Model
from dslr.preprocessing.config import TrainingConfig
from dslr.preprocessing.encoders import Encoder, FeatureEncoder
from dslr.preprocessing.new_data import ParseOptions
from dslr.preprocessing.target import make_class_target


def build_one_vs_all_model(
    table: Table,
    target: str,
    features: Sequence[FeatureEncoder],
    weights: Layer,
    config: TrainingConfig,
) -> Model:
    """The model with these `weights`: one vector per class of `table[target]`, in sorted order."""
    model = create_model(config)
    model.target = make_class_target(table[target], forced=True)
    model.encoder = Encoder(features, products=[])
    model.parse_options = ParseOptions.from_table(table)
    # Of two classes, a model stores only the positive one's weights: the other's are -weights.
    model.layers = [weights[1:] if model.target.positive else weights]
    return model
