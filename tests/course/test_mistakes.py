"""Each mistake is made here as a student would make it: by one edit to otherwise correct code."""

import math
import random
from unittest import mock

from dslr.course import sorting_hat
from dslr.course.grader import repair
from dslr.course.grader.diagnosis import diagnose_function
from dslr.course.grader.exercises import EXERCISES
from dslr.course.grader.mistakes import MISTAKES
from dslr.course.grader.workbook import format_solution
from dslr.course.grader.worker import Grader
from tests.support import Case, slow

SEQUENTIAL_UPDATE = """for j in range(len(theta)): theta[j] -= rate * gradient(rows, y, theta)[j]
    return theta #"""

# (exercise, a fragment of its solution, the student's replacement, a phrase of the diagnosis).
# With an empty fragment, the function returns the replacement expression.
INCORRECT_EDITS = [
    ("count", "", "len(xs)", "count the missing values"),
    ("count", " is not None", "", "not a missing value"),
    ("mean", " / len(xs)", "", "/ len(xs)`"),
    ("mean", " / ", " // ", "rounds down"),
    ("mean", "/ len(xs)", "/ (len(xs) - 1)", "the mean divides by n"),
    ("mean", "sum(xs)", "xs[0]", "a length over 1"),
    ("std", "(len(xs) - 1)", "len(xs)", "divides by n - 1"),
    ("std", "math.sqrt", "", "is the variance"),
    ("std", "", "mean([(x - mean(xs)) ** 2 for x in xs])", "population variance"),
    ("std", "]) / (len(xs) - 1))", "])) / (len(xs) - 1)", "Parentheses"),
    ("std", "(len(xs) - 1)", "len(xs) - 1", "/ (len(xs) - 1)`"),
    ("std", "** 2", "^ 2", "written `**`"),
    ("std", "math.sqrt", "sqrt", "in front of"),
    ("mean", "return sum(xs)", "sum = sum(xs); return sum", "needs another"),
    ("quantile", "sorted(xs)", "xs.sort()", "is None"),
    (
        "quantile",
        "",
        "(s := sorted(xs))[int(p := q * (len(s) - 1))] * (-p % 1) + s[-int(-p // 1)] * (p % 1)",
        "weight 0",
    ),
    ("scale", "(x - center) /", "x - center /", "`(x - center) / spread`"),
    ("cost", ", y_i) for", ", y) for", "y_i)`"),
    ("precision", "", "sum(a == b for a, b in zip(truth, said)) / sum(said)", "both are 1"),
    (
        "split",
        "rows[test_count:], rows[:test_count]",
        "rows[:-test_count], rows[-test_count:]",
        "-0 is 0",
    ),
    ("quantile", "sorted(xs)", "xs", "not sorted"),
    ("quantile", "(len(xs) - 1)", "len(xs)", "len(xs) - 1`"),
    ("quantile", " + position % 1 * (above - below)", "", "value below"),
    ("quantile", "", "sorted(xs)[round(q * (len(xs) - 1))]", "nearest value"),
    ("quantile", "= q *", "= q / 100 *", "percentage"),
    ("quantile", "math.ceil(position)", "int(position) + 1", "last index"),
    ("quantile", "sorted(xs)", "xs.sort() or xs", "modified an argument"),
    ("correlation", "mean(xs)\n    y_mean = mean(ys)", "y_mean = 0", "Subtract"),
    ("correlation", "math.sqrt", "", "math.sqrt("),
    (
        "correlation",
        "return sum_of_products /",
        "return sum_of_products / len(xs) / std(xs) / std(ys) #",
        "mix n",
    ),
    ("scale", "in training if", "in xs if", "their own mean"),
    ("scale", "std(observed)", "std(observed) ** 2", "should be `std(observed)`"),
    ("scale", " / spread", "", "do not divide"),
    ("scale", "[x for x in training if x is not None]", "[x or 0 for x in training]", "biases"),
    ("scale", "0.0 if x is None else (x", "((x or 0)", "and then scale it"),
    ("scale", "for x in xs]", "for x in xs if x is not None]", "no longer line up"),
    ("one_hot", "", "labels.index(label)", "label's index"),
    ("one_hot", "in labels]", "in sorted(labels)]", "should be `labels`"),
    ("dot", "sum(", "(", "should be `sum("),
    ("dot", "", "sum(a) * sum(b)", "same index"),
    ("dot", "zip(a, b)", "zip(a[:1], b)", "should be `a`"),
    ("sigmoid", "", "1 / (1 + math.exp(-z))", "overflows"),
    ("sigmoid", "", "math.exp(z) / (1 + math.exp(z))", "overflows"),
    ("sigmoid", "", "0.5 - math.tanh(z / 2) / 2", "sign is flipped"),
    ("sigmoid", "", "1 / (1 + math.e**z)", "sign is flipped"),
    ("sigmoid", "", "1 / 1 + math.exp(-z)", "Parentheses"),
    ("log_loss", "-math", "math", "sign is flipped"),
    ("log_loss", "y == 1", "y == 0", "swapped"),
    ("log_loss", "", "-math.log(p)", "every row as positive"),
    ("log_loss", "", "-y * math.log(p)", "y = 0 is missing"),
    ("log_loss", "math.log", "math.log10", "should be `math.log`"),
    ("log_loss", "math.log", "math.log2", "should be `math.log`"),
    ("cost", "return mean", "return sum", "1/m"),
    ("cost", "return mean", "return -mean", "sign is flipped"),
    (
        "gradient",
        "sigmoid(dot(theta, x)) - y_i",
        "y_i - sigmoid(dot(theta, x))",
        "increase the cost",
    ),
    ("gradient", " / len(rows)", "", "1/m is missing"),
    ("gradient", " / len(rows)", " * -1", "flipped, and the 1/m"),
    ("gradient", "/ len(rows)", "/ len(theta)", "len(rows)"),
    ("gradient", "sigmoid(", "(", "`sigmoid(dot"),
    ("gradient", "sigmoid(dot(theta, x))", "(sigmoid(dot(theta, x)) >= 0.5)", "round p"),
    ("gradient", "[x[j] for", "[1 for", "mean error"),
    ("step", "t - rate", "t + rate", "sign is flipped"),
    ("step", "rate * g_j", "g_j", "rate"),
    ("step", "return ", SEQUENTIAL_UPDATE, "one at a time"),
    ("step", "return ", "theta[:] = theta = ", "returns None"),
    ("descend", "range(epochs)", "range(1, epochs)", "`range(epochs)`"),
    ("descend", "range(epochs)", "range(epochs + 1)", "should be `epochs`"),
    ("descend", "    return", "        return", "inside the loop"),
    ("descend", "theta = step", "step", "discarded"),
    ("descend", "", "[-epochs * rate * g for g in gradient(rows, y, [0] * len(rows[0]))]", "first"),
    ("one_vs_all", "other == label", "other != label", "sign is flipped"),
    ("predict", "max(", "min(", "should be `max"),
    ("predict", "", "max(dot(t, x) for t in thetas.values())", "maximum logit"),
    ("predict", "", "([k for k, t in thetas.items() if dot(t, x) > 0] + [None])[0]", "first"),
    (
        "predict",
        "max(thetas,",
        "max([k for k in thetas if dot(thetas[k], x) > 0], default=None,",
        "at 0",
    ),
    ("predict", "", "max({k: dot(t, x) for k, t in thetas.items()})", "its keys"),
    ("softmax", "z - max_logit", "z", "overflows"),
    ("softmax", "math.exp(z - max_logit)", "z", "logits themselves"),
    ("softmax", "z - max_logit", "min(zs) - z", "sign is flipped"),
    ("batches", "random.shuffle(rows)", "pass", "not shuffled"),
    ("batches", "range(0, m, size)", "range(0, m - size + 1, size)", "smaller batch"),
    ("batches", "rows[start : start + size]", "random.choices(rows, k=size)", "exactly one batch"),
    ("momentum", "    v = [", "    return [t - rate * u for t, u in zip(theta, v)], [", "old v"),
    (
        "momentum",
        "return [t",
        "return v, [t - rate * u for t, u in zip(theta, v)] #",
        "wrong order",
    ),
    ("momentum", "0.9 * ", "", "0.9"),
    ("penalised_gradient", "[0.0, *theta[1:]]", "theta", "penalize the intercept"),
    ("penalised_gradient", " / len(rows)", "", "1/m is missing"),
    ("penalised_gradient", "g_j + l2", "g_j - l2", "sign is flipped"),
    ("penalised_gradient", "/ len(rows)", "/ (2 * len(rows))", "cancels"),
    ("split", "rows[test_count:]", "rows", "leak"),
    ("split", "random.shuffle(rows)", "pass", "not shuffled"),
    (
        "split",
        "rows[test_count:], rows[:test_count]",
        "rows[:test_count], rows[test_count:]",
        "wrong order",
    ),
    ("folds", "rows[start::k]", "rows[start * (m // k) :][: m // k]", "remaining rows"),
    ("folds", " if row not in test", "", "leak"),
    ("precision", "", "dot(truth, said) / sum(truth)", "is the recall"),
    ("precision", "", "mean([a == b for a, b in zip(truth, said)])", "accuracy"),
    ("recall", "", "dot(truth, said) / sum(said)", "is the precision"),
    ("recall", "", "mean([a == b for a, b in zip(truth, said)])", "accuracy"),
    ("backpropagate", " * (1 if a > 0 else 0)", "", "no error back"),
    ("backpropagate", "(1 if a > 0 else 0)", "a", "by the activation"),
    ("backpropagate", "error * w *", "error *", "should be `w if"),
    # What the lessons warn of
    ("log_loss", "", "-y * math.log(p) - (1 - y) * math.log(1 - p)", "two cases"),
    ("one_hot", "", "[i == labels.index(label) for i in range(len(labels))]", "all zeros"),
    ("std", "", "((dot(xs, xs) - sum(xs) * mean(xs)) / (len(xs) - 1)) ** 0.5", "cancellation"),
    ("softmax", "max(zs)", "mean(zs)", "far apart"),
    ("softmax", "sum(powers)", "sum(math.exp(w) for w in zs)", "exp(w - max_logit)"),
    ("folds", "random.shuffle(rows)", "rows.reverse()", "not shuffled"),
    ("batches", "random.shuffle", "random.Random(1).shuffle", "new ones"),
    ("quantile", "position % 1 *", "0.5 *", "midpoint"),
    ("sigmoid", "", "1 / (1 + math.e ** -z)", "A large power of e overflows"),
    ("softmax", "math.exp(z - max_logit)", "math.e ** (1000 + z) + math.e ** 1000", "near e^709"),
    ("predict", "", "max(thetas, key=lambda k: sigmoid(dot(thetas[k], x)))", "saturates"),
    ("predict", "", "max((sigmoid(dot(t, x)), k) for k, t in thetas.items())[1]", "saturates"),
    ("compute_mse", "return mean", "return 0.5 * mean", "half the MSE"),
    ("compute_mse", "return mean", "return sum", "residual sum of squares"),
    ("compute_mse", "predictions)])", "predictions)]) ** 0.5", "the RMSE"),
    ("fit_line", "slope]", "slope][::-1]", "swapped"),
    ("fit_line", " - slope * x_mean", "", "prediction at x = 0"),
    ("apply_soft_threshold", "", "w if abs(w) > threshold else 0", "hard threshold"),
    ("apply_soft_threshold", "w + threshold", "0", "every negative weight"),
    ("compute_bootstrap_se", "resamples])", "resamples]) / len(resamples) ** 0.5", "Do not divide"),
    ("compute_bootstrap_se", "xs[i]", "i", "average the indices"),
    # What would break a later exercise
    ("log_loss", "", "-math.log((p if y else 1 - p) + 1e-9)", "1e-09` should be"),
    ("step", "", "(t - rate * g for t, g in zip(theta, gradient(rows, y, theta)))", "a generator"),
    # What can happen in any exercise
    ("mean", "sum(xs)", "sum(i for i in range(len(xs)))", "xs[i]"),
    ("mean", "", "3", "example's result"),
    ("mean", "", "round(sum(xs) / len(xs), 8)", "rounded"),
    ("mean", "", "f'{sum(xs) / len(xs):.2f}'", "You return a string"),
    ("mean", "return", "raise NotImplementedError; return", "still there"),
    ("recall", "", "100 * dot(truth, said) / sum(truth)", "percentage"),
    ("log_loss", "", "1 - p if y else p", "calls `math.log`"),
    ("log_loss", "", "-p if y else p - 1", "never be below 0"),
    ("step", "", "[-rate * g for g in gradient(rows, y, theta)]", "`theta` is missing"),
    ("one_vs_all", "rate, epochs)", "4, 30)", "never uses `rate`"),
    ("one_hot", "other == label else 0 for other", "label == label else 0 for label", "shadows"),
]
GRADIENT_WITH_LOOPS = """def gradient(rows, y, theta):
    derivatives = []
    for j in range(len(theta)):
        total = 0
        i = 0
        while i < len(rows):
            total += (sigmoid(dot(theta, rows[i])) - y[i]) * rows[i][j]
            i += 1
        derivatives.append(total / len(rows))
    return derivatives
"""
CORRECT_EDITS = [
    ("apply_soft_threshold", "", "math.copysign(max(abs(w) - threshold, 0), w)"),
    ("fit_line", "[y_mean - slope * x_mean, slope]", "y_mean - slope * x_mean, slope"),
    ("mean", "", "__import__('statistics').mean(map(__import__('fractions').Fraction, xs))"),
    ("scale", "std(observed)", "math.sqrt(mean([(x - mean(observed)) ** 2 for x in observed]))"),
    ("one_hot", "", "(other == label for other in labels)"),
    ("sigmoid", "", "(1 + math.tanh(z / 2)) / 2"),
    ("log_loss", "", "-math.log(max(p if y else 1 - p, 1e-15))"),
    ("step", "", "tuple(t - rate * g for t, g in zip(theta, gradient(rows, y, theta)))"),
    ("split", "random.shuffle", "random.Random(1).shuffle"),
    (
        "batches",
        "",
        "[r[i :: -(-m // size)] for r in [random.sample(range(m), m)] "
        "for i in range(-(-m // size))]",
    ),
    ("split", "", "[set(range(m)) - (t := set(random.sample(range(m), round(share * m)))), t]"),
]


def diagnose_edit(name, fragment, replacement):
    source = format_solution(EXERCISES[name])
    header, _, body = source.rpartition('"""')
    assert fragment in body, fragment
    body = body.replace(fragment, replacement, 1) if fragment else f"\n    return {replacement}"
    return diagnose_source(name, f'{header}"""{body}')


def diagnose_source(name, source, **overrides):
    namespace = {**vars(sorting_hat), "math": math, "random": random, **overrides}
    exec(source, namespace)
    with mock.patch.object(repair, "SEARCH_TIMEOUT_SECONDS", math.inf):  # for slow machines
        return diagnose_function(EXERCISES[name], namespace[name], source.encode())


class DiagnoseFunction(Case):
    @slow
    def test_diagnose_function_names_each_mistake(self):
        diagnoses = set()
        for *edit, expected in INCORRECT_EDITS:
            with self.subTest(edit):
                diagnosis = diagnose_edit(*edit).partition("\n")[0]
                self.assertIn(expected, diagnosis)
                diagnoses.add(diagnosis)
        self.assertLessEqual(set().union(*MISTAKES.values()), diagnoses)

    def test_diagnose_function_accepts_alternative_implementations(self):
        for edit in CORRECT_EDITS:
            with self.subTest(edit):
                self.assertEqual(diagnose_edit(*edit), "")

    def test_format_failure_shows_smallest_input_and_calculation(self):
        self.assertRegex(
            diagnose_edit("mean", "sum(xs)", "xs[0]"),
            r"\n  input +mean\(\[\S+, \S+\]\)\n"
            r"  actual .*\n  expected .*\n  calculation +\(\S+ \+ \S+\) / 2$",
        )

    def test_find_repair_names_line_of_mistake_in_loop(self):
        self.assertEqual(diagnose_source("gradient", GRADIENT_WITH_LOOPS), "")
        never_reset = GRADIENT_WITH_LOOPS.replace("        total = 0\n", "").replace(
            "[]", "[]; total = 0"
        )
        for source, expected in (
            (
                GRADIENT_WITH_LOOPS.replace("total +=", "total ="),
                "Line 7: .* should be `total \\+=",
            ),
            (
                GRADIENT_WITH_LOOPS.replace("    return", "        return"),
                "Line 10: .* inside the loop of line 3",
            ),
            (never_reset, "Line 2: .* never reset.* loop of line 3"),
        ):
            with self.subTest(expected):
                self.assertRegex(diagnose_source("gradient", source), expected)

    def test_diagnose_function_rejects_gradient_as_tuple(self):
        source = GRADIENT_WITH_LOOPS.replace("return derivatives", "return tuple(derivatives)")
        self.assertIn("must be a list", diagnose_source("gradient", source))

    def test_format_failure_shows_differing_digits_of_near_miss(self):
        lines = diagnose_edit("mean", "", "sum(xs) / len(xs) * 1.00000001").splitlines()
        self.assertNotEqual(lines[2].split()[1], lines[3].split()[1])

    def test_diagnose_function_accepts_propagated_rounding_error(self):
        def sigmoid(z):
            return sorting_hat.sigmoid(z) * (1 - 5e-10)  # within the tolerance of 1e-9

        self.assertEqual(diagnose_function(EXERCISES["sigmoid"], sigmoid), "")
        for name in ("cost", "gradient"):
            with self.subTest(name):
                source = format_solution(EXERCISES[name])
                self.assertEqual(diagnose_source(name, source, sigmoid=sigmoid), "")

    def test_grade_wraps_passed_function_to_return_lists(self):
        source = format_solution(EXERCISES["split"]).replace(
            "rows[:test_count]", "set(rows[:test_count])"
        )
        grader = Grader(f"import random\n{source}".encode())
        grader.grade()
        training, test = grader.namespace["split"](5, 0.4)
        self.assertEqual(sorted(training + test), [0, 1, 2, 3, 4])

    def test_diagnose_function_propagates_not_implemented_error_of_stub(self):
        with self.assertRaises(NotImplementedError):
            diagnose_source(
                "mean", 'def mean(xs):\n    """Docstring."""\n    raise NotImplementedError\n'
            )
