"""Redraw the figures in dslr/docs/figures/, all from invented data."""

import sys
from itertools import accumulate, islice
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import dslr
from dslr.charts.classifier_curves import build_classifier_curves
from dslr.charts.fitted_model import make_model_chart, make_trace_chart
from dslr.charts.lines import LinePlot, make_cost_chart
from dslr.charts.loss_curves import training_chart
from dslr.charts.theme import assign_styles
from dslr.course.playground.bias_variance import decompose_error
from dslr.course.playground.least_squares import HOURS, SCORES
from dslr.learn.cost import Cost
from dslr.learn.losses import compute_log_loss_from_logit, sigmoid_loss
from dslr.learn.optimizers import OPTIMIZERS
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.maths.activations import sigmoid
from dslr.maths.matrix import Matrix
from dslr.preprocessing.frequency import expand_frequency_table

ROOT = Path(__file__).resolve().parents[2]


def plot_logit_functions(functions, name, y_max, title, subtitle):
    zs = [i / 10 for i in range(-60, 61)]
    lines = [[(z, f(z)) for z in zs] for f in functions.values()]
    axes = {"logit z": (-6, 6), name: (0, y_max)}
    return LinePlot(lines, assign_styles(list(functions)), axes, title, subtitle).to_chart()


def make_checkerboard():
    random = Random(0)
    points = [(random.uniform(-1, 1), random.uniform(-1, 1)) for _ in range(200)]
    a, b = zip(*points)
    return dslr.Table.from_columns(
        {"a": a, "b": b, "signs": ["same" if a * b > 0 else "different" for a, b in points]}
    )


def plot_optimizer_comparison():
    """Lesson 8's narrow valley: the six students of tiny.csv, with their hours left unscaled."""
    J = Cost(Matrix([[1] * 6, [1, 2, 5, 4, 5, 7]]), [0, 0, 0, 1, 1, 1], sigmoid_loss)
    names, start = ["batch", "momentum", "lbfgs", "newton"], J.evaluate(J.start())
    runs = [
        islice(OPTIMIZERS[name].steps(J, start, OptimizerConfig(learning_rate=0.1)), 100)
        for name in names
    ]
    return make_cost_chart(
        [[point.cost for point in (start, *run)] for run in runs],
        assign_styles(names),
        "In a narrow valley, gradient descent is slow",
        "Six students, with unscaled hours. Batch and momentum use a learning rate of 0.1.",
    )


def plot_cumulative_logits():
    """Lesson 13's two sentences, with the weights that it supposes."""
    weights = {"lovely": 2, "cold": -1, "awful": -2}
    sentences = ["the cake was lovely but cold", "the tea was cold and awful"]
    steps = [[weights.get(word, 0) for word in sentence.split()] for sentence in sentences]
    return LinePlot(
        [list(enumerate(accumulate(each, initial=0))) for each in steps],
        assign_styles(sentences),
        {"words read": (0, 6), "logit z": (-3.2, 2.2)},
        "Each word adds its weight to the logit",
        "Lovely weighs 2, cold weighs -1, awful weighs -2, and the other words weigh 0.",
    ).to_chart()


def plot_least_squares_line():
    """Lesson 14's five students."""
    students = dslr.Table.from_columns({"hours of study": HOURS, "score": SCORES})
    return make_model_chart(dslr.train(students, "score", model="linear", l2=0, holdout=0))


def plot_error_decomposition():
    """Lesson 15's demo, with 10 training rows."""
    errors = [decompose_error(degree, 10) for degree in range(9)]
    squared_biases, variances, _ = zip(*errors)
    curves = {"expected test MSE": map(sum, errors), "bias²": squared_biases, "variance": variances}
    return LinePlot(
        [list(enumerate(curve)) for curve in curves.values()],
        assign_styles(list(curves)),
        {"degree": (0, 8), "squared error": (0, 0.7)},
        "Flexibility lowers the bias, and raises the variance",
        "Polynomials fitted to 20 invented training sets of 10 rows. The noise adds 0.16.",
    ).to_chart()


def build_figures():
    names = "dataset_train", "credit", "pokemon", "tiny"
    school, credit, pokemon, tiny = (
        dslr.read_csv(ROOT / "datasets" / f"{name}.csv") for name in names
    )
    zeros = {
        "interest rate, with 0 for a missing value": [
            x if x == x else 0 for x in credit["loan_int_rate"].numbers
        ]
    }
    courses = [
        "Astronomy",
        "Defense Against the Dark Arts",
        "Herbology",
        "Care of Magical Creatures",
    ]
    stats = ["HP", "Attack", "Defense", "Sp. Atk", "Sp. Def", "Speed"]
    overfit = dslr.train(
        pokemon, "Legendary", features=stats, degree=3, l2=0, validation=0.3, holdout=0
    )
    losses = {
        "y = 1": lambda z: compute_log_loss_from_logit(z, 1),
        "y = 0": lambda z: compute_log_loss_from_logit(z, 0),
    }
    return {
        "gaps": dslr.histogram_chart(dslr.Exploration(dslr.Table.from_columns(zeros))),
        "income": dslr.histogram_chart(dslr.Exploration(credit, features=["person_income"])),
        "pair_plot": dslr.pairplot_chart(dslr.Exploration(school, features=courses)),
        "scales": dslr.scatter_chart(
            dslr.Exploration(school, features=["Arithmancy", "Herbology"])
        ),
        "sigmoid": plot_logit_functions(
            {"p": sigmoid},
            "probability p",
            1.02,
            "The sigmoid turns any logit into a probability",
            "p = 1 / (1 + e^-z)",
        ),
        "log_loss": plot_logit_functions(
            losses,
            "loss",
            6.2,
            "A confident wrong prediction has the highest loss",
            "The log loss of one row.",
        ),
        "descent": make_trace_chart(dslr.trace(tiny, "passed", learning_rate=1.0, epochs=30)),
        "houses": make_trace_chart(
            dslr.trace(school, features=["Astronomy", "Herbology"], epochs=15)
        ),
        "simpson": dslr.histogram_chart(
            dslr.Exploration(
                expand_frequency_table(
                    dslr.read_csv(ROOT / "datasets" / "admissions.csv"), "applicants"
                ),
                "gender",
                ["course"],
            )
        ),
        "least_squares": plot_least_squares_line(),
        "bias_variance": plot_error_decomposition(),
        "learning_curve": dslr.comparison_chart(
            dslr.compare(
                pokemon,
                "Speed",
                model="linear",
                features=stats[:3],
                degree=3,
                vary={"rows": [80, 160, 320, 640]},
            )
        ),
        "race": plot_optimizer_comparison(),
        "words": plot_cumulative_logits(),
        "overfitting": training_chart(overfit),
        "precision_recall": build_classifier_curves(
            dslr.train(credit, "loan_status").holdout.score
        )["precision_recall"].to_chart(),
        "network": make_trace_chart(
            dslr.trace(
                make_checkerboard(),
                "signs",
                model="network",
                hidden=[4],
                optimizer="lbfgs",
                epochs=40,
            )
        ),
    }


if __name__ == "__main__":
    for name, chart in build_figures().items():
        # Chart.save would keep a backup of each old figure.
        (ROOT / "dslr" / "docs" / "figures" / f"{name}.svg").write_bytes(chart.svg.encode())
        print(f"{name}.svg: {chart.title}")
