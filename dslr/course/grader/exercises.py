"""The exercises in lesson order, each with its example, hint and seeded test inputs."""

from __future__ import annotations

from inspect import signature
from random import Random
from typing import Any, NamedTuple

from dslr.course import sorting_hat
from dslr.course.book.lessons import LESSON_DIRECTORY, get_lesson_name
from dslr.course.grader import calculations, solutions, validators
from dslr.course.grader.execution import Arguments, Function
from dslr.course.sorting_hat import Vector
from dslr.resources import PACKAGE_ROOT

INPUT_SIZES = range(1, 8)
INPUTS_PER_SIZE = 4


class Exercise(NamedTuple):
    lesson: int
    solution: Function
    example: Arguments
    draw_arguments: Function  # (InputGenerator, size) -> Arguments
    hint: str

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def parameters(self) -> list[str]:
        return list(signature(self.solution).parameters)

    @property
    def validator(self) -> Function | None:
        """For a randomized exercise, the check that replaces comparison with `solution`."""
        return getattr(validators, f"validate_{self.name}", None)

    def explain_calculation(self, arguments: Arguments) -> str:
        if self.validator:
            return "that is one correct result of many, since the order is random"
        return str(getattr(calculations, f"explain_{self.name}")(*arguments))

    def generate_inputs(self) -> list[Arguments]:
        """Smallest first, so that the first failure is easy to check by hand. `example` is last."""
        rng = InputGenerator(self.name)
        inputs = [self.draw_arguments(rng, n) for n in INPUT_SIZES for _ in range(INPUTS_PER_SIZE)]
        return [*inputs, self.example]


class InputGenerator(Random):
    """Draws test inputs of size `n` (from 1), with numbers small enough to compute by hand."""

    def draw_numbers(self, n: int) -> Vector:
        return [self.randint(-9, 9) / (2 if n > 4 else 1) for _ in range(n)]

    def draw_distinct(self, n: int) -> Vector:
        """n + 1 distinct numbers, so that their variance is positive."""
        return [float(x) for x in self.sample(range(-9, 20), n + 1)]

    def insert_missing(self, values: list[Any]) -> list[Any]:
        """Insert up to two Nones into `values`, and return it."""
        for _ in range(self.randrange(3)):
            values.insert(self.randint(0, len(values)), None)
        return values

    def draw_binary_labels(self, n: int) -> list[int]:
        """n + 1 zeros and ones, with at least one 1."""
        return self.sample([1, *(self.randrange(2) for _ in range(n))], n + 1)

    def draw_class_names(self, n: int) -> list[str]:
        return self.sample("abcdefghij", n + 1)

    def draw_rows(self, n: int) -> list[Vector]:
        return [[1.0, *(float(self.randint(-3, 3)) for _ in range(1 + n // 3))] for _ in range(n)]

    def draw_weights(self, n: int) -> Vector:
        return [self.randint(-3, 3) / 2 for _ in range(2 + n // 3)]

    def draw_cost_arguments(self, n: int) -> Arguments:
        """(rows, y, theta)"""
        return self.draw_rows(n), [self.randrange(2) for _ in range(n)], self.draw_weights(n)

    def draw_predict_arguments(self, n: int) -> Arguments:
        """(x, thetas), with the intercepts offset so that no two logits tie."""
        thetas = {label: self.draw_weights(n) for label in self.draw_class_names(min(n, 3))}
        for index, theta in enumerate(thetas.values()):
            theta[0] += index / 8
        return self.draw_rows(n)[0], thetas

    def draw_metric_arguments(self, n: int) -> Arguments:
        """(true labels, predicted labels)"""
        return self.draw_binary_labels(n), self.draw_binary_labels(n)


def find_lesson_file(lesson: int) -> Any:
    """The lesson's Markdown file, as an `importlib.resources` Traversable."""
    return PACKAGE_ROOT.joinpath(f"{LESSON_DIRECTORY}/{get_lesson_name(lesson)}.md")


ROWS, Y = [[1, 1], [1, 3]], [0, 1]

_EXERCISE_LIST = [
    Exercise(
        1,
        solutions.count,
        ([30, None, 0],),
        lambda rng, n: (rng.insert_missing(rng.draw_numbers(n)),),
        "Loop over the list, and add 1 for each x where `x is not None`.",
    ),
    Exercise(
        2,
        sorting_hat.mean,
        ([1, 1, 2, 4, 7],),
        lambda rng, n: (rng.draw_numbers(n),),
        "Python has `sum` and `len`.",
    ),
    Exercise(
        2,
        sorting_hat.std,
        ([1, 1, 2, 4, 7],),
        lambda rng, n: (rng.draw_distinct(n),),
        "Call your own `mean` once. Sum (x - mean) ** 2, divide, and take `math.sqrt`.",
    ),
    Exercise(
        2,
        solutions.quantile,
        ([7, 1, 4, 1, 2], 0.9),
        lambda rng, n: (rng.draw_distinct(n), rng.choice([0.25, 0.5, 0.75, 0.1])),
        "`sorted` returns a sorted copy. `math.floor` and `math.ceil` of the position are the "
        "indices of its two neighbors, and `position % 1` is how far to interpolate between them.",
    ),
    Exercise(
        3,
        solutions.correlation,
        ([1, 2, 3], [2, 6, 4]),
        lambda rng, n: (rng.draw_distinct(n), rng.draw_distinct(n)),
        "Build the two lists of deviations first. `zip(dx, dy)` iterates over both at once.",
    ),
    Exercise(
        4,
        sorting_hat.scale,
        ([9, None, 5], [1, None, 3, 5]),
        lambda rng, n: (
            rng.insert_missing(rng.draw_numbers(n)),
            rng.insert_missing(rng.draw_distinct(n)),
        ),
        "Filter the missing values out of `training`, and pass the rest to your `mean` and `std`. "
        "Only then loop over xs.",
    ),
    Exercise(
        4,
        solutions.one_hot,
        ("Grass", ["Fire", "Grass", "Water"]),
        lambda rng, n: (rng.choice(labels := rng.draw_class_names(n)), labels),
        "Loop over `labels`, and compare each with `label`.",
    ),
    Exercise(
        4,
        sorting_hat.dot,
        ([-1, 2, 0.5], [1, 3, 4]),
        lambda rng, n: (rng.draw_numbers(n), rng.draw_numbers(n)),
        "`zip(a, b)` yields the pairs. Keep a running total.",
    ),
    Exercise(
        5,
        sorting_hat.sigmoid,
        (2,),
        lambda rng, n: (float(rng.choice([-n, n])),),
        "`math.exp(x)` is e^x. For z below 0 use e^z / (1 + e^z), which is the same fraction.",
    ),
    Exercise(
        5,
        sorting_hat.log_loss,
        (0.75, 0),
        lambda rng, _: (rng.randint(1, 9) / 10, rng.randrange(2)),
        "The true class has probability p if y is 1, and otherwise 1 - p. `math.log` is ln.",
    ),
    Exercise(
        5,
        sorting_hat.cost,
        (ROWS, Y, [-2, 1]),
        InputGenerator.draw_cost_arguments,
        "`zip(rows, y)` pairs each row with its label. `dot` gives the logit z, `sigmoid` the "
        "probability p, and `log_loss` the loss. Then take the `mean`.",
    ),
    Exercise(
        6,
        sorting_hat.gradient,
        (ROWS, Y, [0, 0]),
        InputGenerator.draw_cost_arguments,
        "First build the list of errors, p - y, one for each row. Then partial derivative j is the "
        "mean of each row's error times that row's x[j].",
    ),
    Exercise(
        6,
        sorting_hat.step,
        (ROWS, Y, [0, 0], 0.1),
        lambda rng, n: (*rng.draw_cost_arguments(n), rng.choice([0.1, 0.5, 2])),
        "Call `gradient` once. Then build a new list, with one element for each weight.",
    ),
    Exercise(
        6,
        sorting_hat.descend,
        (ROWS, Y, 0.1, 2),
        lambda rng, n: (*rng.draw_cost_arguments(n)[:2], rng.choice([0.1, 0.5]), rng.randint(1, n)),
        "Initialize theta with one 0 for each element of a row. In a loop, `theta = step(...)`.",
    ),
    Exercise(
        7,
        sorting_hat.one_vs_all,
        (ROWS, ["a", "b"], 0.1, 1),
        lambda rng, n: (
            rng.draw_rows(n + 1),
            [*rng.choices("bc", k=n), "a"],
            0.5,
            rng.randint(1, n),
        ),
        "For each label in `set(labels)`, build its own y of 1s and 0s, and call `descend`.",
    ),
    Exercise(
        7,
        sorting_hat.predict,
        ([1, 2], {"a": [1, -1], "b": [-3, 1.25]}),
        InputGenerator.draw_predict_arguments,
        "This is an argmax. Loop over `thetas.items()`, and keep the largest logit so far with its "
        "label. Every logit may be negative.",
    ),
    Exercise(
        7,
        solutions.softmax,
        ([0, 1, 2],),
        lambda rng, n: (rng.draw_numbers(n + 1),),
        "Subtract `max(zs)` from every logit. Then take `math.exp` of each, and divide by the sum.",
    ),
    Exercise(
        8,
        solutions.batches,
        (5, 2),
        lambda rng, n: (n + rng.randint(1, 3), rng.randint(1, n + 1)),
        "`random.shuffle` shuffles a list in place. `range(0, m, size)` yields each batch's start.",
    ),
    Exercise(
        8,
        solutions.momentum,
        ([0.4], [-4], [-3.6], 0.1),
        lambda rng, n: (*map(rng.draw_numbers, [n, n, n]), rng.choice([0.1, 0.5])),
        "Build the new velocity v first, and the new theta from it. `return new_theta, new_v`.",
    ),
    Exercise(
        9,
        solutions.penalised_gradient,
        (ROWS, Y, [-4, 2], 3),
        lambda rng, n: (*rng.draw_cost_arguments(n), rng.choice([1, 3])),
        "Start from your `gradient`, and add the L2 term to every element but the first.",
    ),
    Exercise(
        9,
        solutions.split,
        (5, 0.4),
        lambda rng, n: (4 * n, rng.choice([0.25, 0.75])),
        "Shuffle `list(range(m))`, and split it in two with slices.",
    ),
    Exercise(
        9,
        solutions.folds,
        (5, 2),
        lambda rng, n: (n + rng.randint(3, 6), rng.randint(2, 4)),
        "`rows[i::k]` is every k-th row from index i: test fold i. The rest are its training set.",
    ),
    Exercise(
        10,
        solutions.precision,
        ([1, 1, 1, 0], [1, 0, 0, 1]),
        InputGenerator.draw_metric_arguments,
        "Look only at the predicted positives: the rows where `said` is 1.",
    ),
    Exercise(
        10,
        solutions.recall,
        ([1, 1, 1, 0], [1, 0, 0, 1]),
        InputGenerator.draw_metric_arguments,
        "Look only at the actual positives: the rows where `truth` is 1.",
    ),
    Exercise(
        11,
        solutions.backpropagate,
        ([1, 1, 0], [1, 0], [2, -4], -0.5),
        lambda rng, n: (
            rng.draw_rows(n)[0],
            [max(0.0, z) for z in rng.draw_numbers(n)],
            rng.draw_numbers(n),
            rng.choice([-0.5, 0.25]),
        ),
        "Compute one number for each hidden unit, its error. Its gradient is a list as long as x.",
    ),
    Exercise(
        14,
        solutions.compute_mse,
        ([4, 3, 7], [3, 5, 7]),
        lambda rng, n: (rng.draw_numbers(n), rng.draw_numbers(n)),
        "`zip(y, predictions)` yields the pairs. Square each difference, then take the `mean`.",
    ),
    Exercise(
        14,
        solutions.fit_line,
        ([1, 2, 3], [2, 6, 4]),
        lambda rng, n: (rng.draw_distinct(n), rng.draw_distinct(n)),
        "Build the two lists of deviations, and compute the slope. The intercept is then the mean "
        "of ys, minus the slope times the mean of xs.",
    ),
    Exercise(
        15,
        solutions.apply_soft_threshold,
        (-3, 1),
        lambda rng, n: (rng.randint(-9, 9), n / 2),
        "There are three cases: w is above `threshold`, below `-threshold`, or between the two.",
    ),
    Exercise(
        15,
        solutions.compute_bootstrap_se,
        ([0, 3, 9], [[0, 0, 1], [0, 1, 2], [2, 1, 2]]),
        lambda rng, n: (
            rng.draw_distinct(n),
            [rng.choices(range(n + 1), k=n + 1) for _ in range(2 + n // 2)],
        ),
        "For each resample, look up `xs[i]` for each of its indices, and take their `mean`. Pass "
        "the list of those means to your `std`.",
    ),
]
EXERCISES = {exercise.name: exercise for exercise in _EXERCISE_LIST}
