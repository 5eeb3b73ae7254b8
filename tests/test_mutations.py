"""Mutation fuzzing: a corrupted file gives a result or a DslrError, never another exception.

DSLR_MUTATIONS sets the number of cases for each file type.
"""

import json
import os
from random import Random

from dslr.models.serialization import compute_checksum
from tests.support import Case, run

CASE_COUNT = int(os.environ.get("DSLR_MUTATIONS", 300))
CLEAN_CSV = "id,x,z,c,y\n" + "".join(
    f"{i},{i * 7 % 11 - 3.5},{i % 4},{'pqr'[i % 3]},{'ab'[i * i % 7 % 2]}\n" for i in range(22)
)
FRAGMENTS = [
    *",;\t\"\n\r -.01|'=<&%$(\0\x1b\ufeff身²",
    *("", ",,", "\n\n", "NA", "nan", "inf", "1e99", "-1e99", "1e-320", "1e400", "9" * 30, "1,5"),
    *("sep=", "Total", "2024-01-31", "P(a)", "intercept", "y", "x", "Index", "1e-160"),
]
JSON_VALUES = [
    None,
    True,
    -1,
    0,
    2,
    1e308,
    1e-320,
    10**400,
    float("nan"),
    "",
    "x",
    "\ud800",
    [],
    [[]],
    {},
]
TARGET_OPTIONS = ["--target", "y"]
QUICK_OPTIONS = [*TARGET_OPTIONS, "--epochs", 2]
COMMANDS = [
    ["describe"],
    ["describe", "--by", "c", "--json"],
    ["describe", "--no-header"],
    *([chart, *TARGET_OPTIONS] for chart in ("histogram", "scatter", "pairplot", "coefficients")),
    ["train", *TARGET_OPTIONS, "--json", "--weights", "w.csv"],
    ["train", *QUICK_OPTIONS, "--degree", 2, "--validation", 0.2, "--loss-curve", "loss.svg"],
    ["train", *QUICK_OPTIONS, "--model", "network", "--hidden", 2, "--balance"],
    ["train", "--target", "x", "--model", "linear", "--scale", "minmax"],
    ["train", "--target", "c", "--multiclass", "ovr", "--optimizer", "sgd", "--epochs", 1],
    ["compare", *QUICK_OPTIONS, "--folds", 2, "--vary", "model=linear,logistic"],
    ["trace", *TARGET_OPTIONS, "--steps", 1],
    ["report", *QUICK_OPTIONS],
    ["report", "--target", "x"],
    ["predict", "clean.json", "--probabilities", "--keep", "c"],
    ["explain", "clean.json", "--row", 0],
    ["evaluate", "clean.csv"],
    ["pairs", "same.csv", "same.csv", "--combine", "subtract", "-o", "pairs.csv"],
]


def mutate_csv(text, random):
    rows = [line.split(",") for line in text.splitlines()]
    if random.random() < 0.4:
        rows = rows[: random.randint(1, 6)]
    for _ in range(random.randrange(4)):
        j, fragment = random.randrange(len(rows[0])), random.choice(FRAGMENTS)
        for row in random.choice([rows[1:], rows[1::2], rows[2:], [random.choice(rows)]]):
            row[j] = fragment
    text = "\n".join(map(",".join, rows))
    for _ in range(random.choice([0, 0, 1, 3])):
        index = random.randint(0, len(text))
        text = text[:index] + random.choice(FRAGMENTS) + text[index + random.choice([0, 1, 8]) :]
    return text


def mutate_json(node, random):
    """Replace or delete one value in `node`, at any depth."""
    key = random.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if isinstance(node[key], (dict, list)) and node[key] and random.random() < 0.8:
        mutate_json(node[key], random)
    elif random.random() < 0.2:
        del node[key]
    else:
        node[key] = random.choice(JSON_VALUES)


class Mutations(Case):
    def setUp(self):
        super().setUp()
        self.ok(
            "train",
            self.write(CLEAN_CSV, "clean.csv"),
            *TARGET_OPTIONS,
            "--degree",
            2,
            "-o",
            "clean.json",
            "--weights",
            "clean-weights.csv",
        )

    def assert_result_or_error(self, *arguments):
        result = run(*arguments)
        self.assertEqual(result.code != 0, "error: " in result.err, result.err)

    def test_commands_handle_mutated_csv_files(self):
        self.write("id_A,id_B\n0,1\n2,3\n", "same.csv")
        predictions = self.ok("predict", "clean.csv", "clean.json", "--probabilities").out
        for seed in range(CASE_COUNT):
            random = Random(seed)
            name, *options = random.choice(COMMANDS)
            text = mutate_csv(predictions if name == "evaluate" else CLEAN_CSV, random)
            with self.subTest(seed=seed, command=name):
                self.assert_result_or_error(name, self.write(text), *options)

    def test_predict_handles_mutated_weights_files(self):
        for seed in range(CASE_COUNT // 3):
            random, text = Random(seed), self.read("clean-weights.csv")
            index = random.randrange(len(text))
            text = (
                text[:index] + random.choice(FRAGMENTS) + text[index + random.choice([0, 1, 30]) :]
            )
            with self.subTest(seed=seed):
                self.assert_result_or_error("predict", "clean.csv", self.write(text, "w.csv"))

    def test_commands_handle_mutated_model_files(self):
        for seed in range(CASE_COUNT):
            random = Random(seed)
            content = json.loads(self.read("clean.json"))
            del content["checksum"]
            mutate_json(content, random)
            # A valid checksum lets the mutation reach the later checks.
            text = json.dumps({**content, "checksum": compute_checksum(content)})
            if random.random() < 0.1:
                index = random.randrange(len(text))
                text = text[:index] + random.choice(FRAGMENTS) + text[index + 1 :]
            name, *options = random.choice([["predict", "-o", "out.csv"], ["explain", "--row", 1]])
            with self.subTest(seed=seed):
                self.assert_result_or_error(name, "clean.csv", self.write(text, "m.json"), *options)
