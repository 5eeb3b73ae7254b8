"""The words with the largest weights. Each x is 0 or 1, so the weights are comparable."""

from __future__ import annotations

from heapq import nlargest

from dslr.maths.vectors import scale, take
from dslr.models.model import Model
from dslr.preprocessing.bag_of_words import BagOfWordsEncoder

MAX_WORDS = 8  # per outcome


def format_top_words(model: Model) -> list[str]:
    """Return a paragraph for each text column of `model`. A network has no weight per word."""
    return [
        _format_column(model, encoder)
        for encoder in model.encoder.features
        if isinstance(encoder, BagOfWordsEncoder) and encoder.vocabulary and len(model.layers) == 1
    ]


def _format_column(model: Model, encoder: BagOfWordsEncoder) -> str:
    target = model.target
    outcomes = model.logit_names
    layer = model.layers[0]
    if len(layer) == 1:  # the negative weights of a single logit point to the opposite outcome
        layer = [*layer, scale(-1.0, layer[0])]
        outcomes = [f"a higher {target.name}", f"a lower {target.name}"]
        if target.positive:
            outcomes = sorted(target.classes, key=lambda label: label != target.positive)
    indices = model.encoder.column_indices[encoder.name]
    lines = [f"The words of {encoder.column} that weigh most in the saved model, and how much:"]
    for outcome, weights in zip(outcomes, layer):
        pairs = nlargest(MAX_WORDS, zip(take(weights, indices), encoder.vocabulary))
        words = ", ".join(f"{word} ({weight:.3g})" for weight, word in pairs if weight > 0)
        lines.append(f"Towards {outcome}: {words or 'none'}")
    return "\n".join(lines)
