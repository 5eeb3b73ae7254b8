"""The edge cases of each exercise, which the seeded inputs miss.

A description is shown only when most other inputs pass. It describes the input and not the
student's code, so it is true for any implementation.
"""

from dslr.course.grader.execution import Arguments

DUPLICATE_VALUES = "a value occurs more than once. Each occurrence counts."
DUPLICATE_ROWS = "two rows are identical. Each counts, with its own label."
ROWS = [[1.0, 2.0], [1.0, 2.0], [1.0, -1.0]]
COST_ARGUMENTS = (ROWS, [0, 1, 1], [0.5, 1.0])

# {exercise: {description: inputs}}. A description follows "It is correct on most inputs, but not
# when".
EDGE_CASES: dict[str, dict[str, list[Arguments]]] = {
    "count": {
        "there are no values. The count is then 0.": [([],), ([None, None],)],
        DUPLICATE_VALUES: [([2.0, 2.0, None],)],
    },
    "mean": {DUPLICATE_VALUES: [([0.0, 0.0, 1.0],)]},
    "std": {
        "the values are all equal. Their std is 0.": [([3.0, 3.0, 3.0],)],
        "the values are large and close together. A float has about 16 digits, so subtract the "
        "mean before you square, or they are all lost to cancellation.": [
            ([1e9 + 1, 1e9 + 2, 1e9 + 3],)
        ],
    },
    "quantile": {
        "q is 0, which asks for the minimum.": [([3.0, 1.0, 2.0], 0)],
        "the position is the last index, with no next value to interpolate toward.": [
            ([3.0, 1.0, 2.0], 1),
            ([5.0], 0.5),
        ],
    },
    "correlation": {DUPLICATE_VALUES: [([1.0, 1.0, 0.0, 4.0], [2.0, 5.0, 5.0, 0.0])]},
    "scale": {
        "a value is 0. That is not a missing value: only None is.": [
            ([0.0, None], [1.0, 3.0, 5.0]),
            ([4.0], [0.0, None, 1.0, 2.0]),
        ],
        DUPLICATE_VALUES: [([2.0, 2.0], [1.0, 1.0, 4.0])],
        "the std is small.": [([0.004], [0.001, 0.002, 0.003])],
    },
    "one_hot": {
        "the label is not in `labels`. Its encoding is all zeros.": [("c", ["a", "b"])],
        "one label is a substring of another. Only an equal label gets the 1.": [
            ("ab", ["a", "ab", "abc"])
        ],
    },
    "dot": {DUPLICATE_VALUES: [([2.0, 2.0, 1.0], [1.0, 3.0, 3.0])]},
    "sigmoid": {
        "z is exactly 0.": [(0.0,)],
        "z is not an integer.": [(0.5,), (-0.5,)],
        "p is close to 0 or 1. The log loss needs those digits.": [(-20.0,), (18.0,)],
        "z is far from 0. A large power of e overflows, so use e^z / (1 + e^z) for every z "
        "below 0, and 1 / (1 + e^-z) for the rest.": [
            (z,) for z in (-1000.0, 1000.0, -750.0, 750.0, -1e6, 1e6)
        ],
    },
    "log_loss": {
        "the true class has a small probability. The loss is then large.": [(0.001, 1), (0.999, 0)],
        "p is exactly 0 or 1, and correct. The loss is 0, but ln 0 is undefined, even when it is "
        "multiplied by 0. Use the formula with two cases.": [(1.0, 1), (0.0, 0)],
    },
    "cost": {
        DUPLICATE_ROWS: [COST_ARGUMENTS],
        "a logit is so large that p rounds to 1. Your `log_loss` handles that.": [
            ([[1.0, 40.0], [1.0, 0.0]], [1, 0], [0.0, 1.0])
        ],
    },
    "gradient": {DUPLICATE_ROWS: [COST_ARGUMENTS]},
    "descend": {"`epochs` is 0. The weights stay at 0.": [(ROWS, [0, 1, 1], 0.5, 0)]},
    "one_vs_all": {
        "there are four labels, and some are substrings of others.": [
            ([*ROWS, [1.0, 0.0]], ["a", "ab", "abc", "b"], 0.1, 2)
        ],
    },
    "predict": {
        "two logits are so large that the sigmoid saturates: both round to exactly 1, and tie. "
        "Compare the logits, not their probabilities.": [
            ([1.0, 10.0], {"a": [0.0, 4.0], "b": [0.0, 5.0]}),
            ([1.0, 10.0], {"a": [0.0, 5.0], "b": [0.0, 4.0]}),
        ],
        "every logit is far below 0. The largest one still decides.": [
            ([1.0, 100.0], {"a": [0.0, -3.0], "b": [0.0, -2.0]}),
            ([1.0, 1e12], {"a": [0.0, -2.0], "b": [0.0, -3.0]}),
        ],
    },
    "softmax": {
        DUPLICATE_VALUES: [([1.0, 1.0, 0.0],)],
        "the logits are large, or far apart. Subtract the maximum from every logit first: no "
        "probability changes, and no power of e overflows.": [
            ([1000.0, 999.0],),
            ([-1000.0, -1001.0],),
            ([-2000.0, 0.0, 2000.0],),
        ],
    },
    "batches": {
        "there are fewer rows than `size`. They make one batch.": [(2, 5)],
        "`size` divides m exactly, with no remainder.": [(6, 3)],
    },
    "penalised_gradient": {
        "a weight equals the intercept. Tell them apart by index, not by value.": [
            (ROWS, [0, 1, 1], [0.5, 0.5], 3)
        ],
        "l2 is 0, or is not an integer.": [(*COST_ARGUMENTS, 0), (*COST_ARGUMENTS, 0.5)],
    },
    "split": {
        "share · m is not an integer.": [(9, 0.3), (7, 0.3)],
        "share · m rounds to 0. Every row is then a training row.": [(2, 0.1)],
    },
    "folds": {"there are as many folds as rows.": [(3, 3)]},
    "precision": {"there is no true positive. The precision is then 0.": [([1, 0], [0, 1])]},
    "recall": {"there is no true positive. The recall is then 0.": [([1, 0], [0, 1])]},
    "backpropagate": {
        "an activation is between 0 and 1. The derivative of ReLU there is 1.": [
            ([1.0, 2.0], [0.25, 0.25], [2.0, -1.0], 0.5)
        ],
    },
    "fit_line": {DUPLICATE_VALUES: [([1.0, 1.0, 4.0], [2.0, 5.0, 5.0])]},
}
