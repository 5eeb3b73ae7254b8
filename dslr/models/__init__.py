"""The estimators. Each joins `preprocessing`, which builds X and y, to `learn`, which fits weights.

Read the first two rows first:
    model                        what the three have in common: fit, predict and score
    logistic, linear, network    the cost to minimize, and the inverse link function
    estimator                    the options as attributes, and scikit-learn's protocol
    fitting                      from the options to a run of an optimizer
    unscaling                    the weights in the data's original units
    serialization, weights_file  save a model as JSON or as CSV, and load it again
    weight_cells                 tell an edited weight from one that a spreadsheet reformatted
"""

from dslr.models.linear import LinearRegression
from dslr.models.logistic import LogisticRegression
from dslr.models.model import Model
from dslr.models.network import NeuralNetwork
from dslr.preprocessing.config import TrainingConfig

MODELS = {model.kind: model for model in (LogisticRegression, LinearRegression, NeuralNetwork)}


def create_model(config: TrainingConfig) -> Model:
    """An unfitted model of the kind `config.model`, with the options in `config`."""
    model_class = MODELS[config.model]
    model = model_class(**{name: getattr(config, name) for name in model_class.option_names})
    model.config = config  # which also has the options that split the rows
    return model
