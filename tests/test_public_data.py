"""The real data sets. The expected figures come from pandas, scikit-learn and statsmodels."""

import os

import dslr
from dslr.data.hogwarts import COURSES
from dslr.learn.optimizers import OPTIMIZERS
from tests.support import PUBLIC, ROOT, Case, needs_public_data, python, rows_of

SCHOOL = PUBLIC / "hogwarts" / "dataset_train.csv"
POKEMON = [PUBLIC / "pokemon" / "Pokemon.csv", "--target", "Legendary", "--features"]
POKEMON += ["HP", "Attack", "Defense", "Sp. Atk", "Sp. Def", "Speed", "Type 1"]
CREDIT = [PUBLIC / "credit" / "credit_risk_dataset.csv", "--target", "loan_status"]
FOUR_FEATURES = [
    "--features",
    "Astronomy",
    "Herbology",
    "Defense Against the Dark Arts",
    "Ancient Runes",
]
ALL_COURSES = ["--drop", "Best Hand"]
TIGHT_TOLERANCE = ["--holdout", 0, "--tolerance", 1e-8]


@needs_public_data
class Hogwarts(Case):
    def test_describe_matches_pandas(self):
        columns = self.json("describe", SCHOOL)["columns"]
        for name, expected in {
            "Index": [1600, 799.5, 462.024530, 399.75, 0, -1.2],
            "Arithmancy": [1566, 49634.570243, 16679.806036, 38511.5, -0.041959, 0.266468],
            "Flying": [1600, 21.958012, 97.631602, -41.87, 0.884154, -0.144466],
        }.items():
            with self.subTest(name):
                figures = ("count", "mean", "std", "25%", "skewness", "kurtosis")
                self.assertClose([columns[name][figure] for figure in figures], expected, 1e-6)

    def test_exploration_commands_rank_and_drop_expected_features(self):
        first, second, *_ = (
            list(each.values()) for each in self.json("histogram", SCHOOL)["ranking"]
        )
        self.assertClose(first, ["Care of Magical Creatures", 0.0817, 0.0002, 0.00176], 5e-5)
        self.assertClose(second, ["Arithmancy", 0.0896, 0.5713, 0.00206], 5e-5)
        pairs = self.json("scatter", SCHOOL)["ranking"]
        self.assertClose([pair["r"] for pair in pairs[:2]], [-1, -0.896283], 1e-6)
        drop = self.json("pairplot", SCHOOL)["drop"]
        self.assertCountEqual(drop, ["Arithmancy", "Care of Magical Creatures", "Astronomy"])
        self.assertLess(len(self.read("pair_plot.svg")), 1_500_000)
        self.assertGreater(
            self.json("train", SCHOOL, "--drop", *drop)["training"]["accuracy"], 0.98
        )

    def test_train_matches_reference_cost_and_probability(self):
        for arguments, cost, p in (
            (ALL_COURSES, 0.115661, 0.959513),
            (FOUR_FEATURES, 0.133776, 0.937458),
        ):
            with self.subTest(arguments):
                trained = self.json("train", SCHOOL, *TIGHT_TOLERANCE, *arguments)
                first = rows_of(self.ok("predict", SCHOOL, "--probabilities").out)[1]
                self.assertClose(
                    [trained["cost"], trained["training"]["accuracy"], float(first[4])],
                    [cost, 0.981875, p],
                    1e-6,
                )

    def test_train_exceeds_98_percent_with_every_optimizer(self):
        table = dslr.read_csv(SCHOOL)
        for name in OPTIMIZERS:
            for multiclass in ("softmax", "ovr"):
                with self.subTest(name, multiclass=multiclass):
                    result = dslr.train(table, optimizer=name, multiclass=multiclass, holdout=0)
                    self.assertGreater(result.training.score.accuracy, 0.98)

    def test_train_batch_descent_matches_reference_accuracy(self):
        for arguments, accuracy in (
            (
                [
                    *ALL_COURSES,
                    "--multiclass",
                    "ovr",
                    "--degree",
                    2,
                    "--learning-rate",
                    0.1,
                    "--epochs",
                    300,
                ],
                0.981875,
            ),
            ([*FOUR_FEATURES, "--learning-rate", 0.015, "--epochs", 50], 0.98125),
        ):
            with self.subTest(arguments):
                trained = self.json(
                    "train", SCHOOL, "--optimizer", "batch", "--holdout", 0, *arguments
                )
                self.assertEqual(trained["training"]["accuracy"], accuracy)

    def test_exercise_programs_train_and_predict(self):
        self.assertEqual(self.json("pairplot", SCHOOL)["keep"], list(COURSES))
        output = python(ROOT / "tools" / "logreg_train.py", SCHOOL).out
        self.assertRegex(output, r"(?s)10 features.* to 0\.05[0-7].*accuracy 98.19%")
        os.remove("model.json")
        new = SCHOOL.with_name("dataset_test.csv")
        python(ROOT / "tools" / "logreg_predict.py", new, "weights.csv")
        self.assertRegex(self.read("houses.csv"), r"\AIndex,Hogwarts House\n(\d+,\w+\n){400}\Z")
        self.assertIn("own truth file", python(ROOT / "tools" / "evaluate.py").err)


@needs_public_data
class OtherTables(Case):
    def test_train_and_evaluate_match_scikit_learn(self):
        for arguments, positive, expected in (
            (POKEMON, "True", [0.106659, 0.9425, 0.702128, 0.507692, 0.981497, 0.91875]),
            (CREDIT, "1", [0.339894, 0.866333, 0.767126, 0.556134, 0.869912, 0.781836]),
        ):
            with self.subTest(arguments[0].name):
                cost = self.json("train", *arguments, *TIGHT_TOLERANCE)["cost"]
                self.ok("predict", arguments[0], "--probabilities", "-o", "predicted.csv")
                score = self.json("evaluate", "predicted.csv", arguments[0])
                class_metrics = score["classes"][positive]
                figures = [
                    cost,
                    score["accuracy"],
                    class_metrics["precision"],
                    class_metrics["recall"],
                    score["roc_auc"],
                    score["baseline"],
                ]
                self.assertClose(figures, expected, 1e-6)

    def test_compare_matches_scikit_learn(self):
        for arguments, expected, tolerance in (
            (POKEMON, [0.933, 0.972], 0.01),
            (CREDIT, [0.866, 0.869], 0.002),
        ):
            with self.subTest(arguments[0].name):
                (result,) = self.json("compare", *arguments)["results"]
                self.assertClose([result["accuracy"], result["roc_auc"]], expected, tolerance)

    def test_coefficients_match_statsmodels(self):
        expected = {
            "intercept": (-2.08023, 0.079913),
            "loan_percent_income": (7.33786, 0.143178),
            "person_income": (-1.12219e-05, 5.67807e-07),
            "person_age": (0.00137921, 0.00235059),
        }
        terms = self.json("coefficients", *CREDIT, "--features", *list(expected)[1:])["terms"]
        for name, (estimate, error) in expected.items():
            with self.subTest(name):
                self.assertClose(
                    [terms[name]["estimate"] / estimate, terms[name]["std_error"] / error],
                    [1, 1],
                    1e-5,
                )

    def test_train_network_exceeds_91_percent_on_credit(self):
        holdout = self.json("train", *CREDIT, "--model", "network")["holdout"]
        self.assertGreater(min(holdout["accuracy"], holdout["roc_auc"]), 0.91)

    def test_compare_is_near_chance_on_handwriting_pairs(self):
        names = "HumanObserved-Features-Data.csv", "same_pairs.csv", "diffn_pairs.csv"
        for combine in ("subtract", "concatenate"):
            with self.subTest(combine):
                self.ok(
                    "pairs",
                    *(PUBLIC / "handwriting" / name for name in names),
                    "--combine",
                    combine,
                    "-o",
                    "p.csv",
                )
                self.assertEqual(len(rows_of(self.read("p.csv"))), 1 + 2 * 791)
                (result,) = self.json("compare", "p.csv", "--target", "target")["results"]
                self.assertTrue(0.48 < result["accuracy"] < 0.57, result)


@needs_public_data
class Reviews(Case):
    def test_train_bag_of_words_matches_scikit_learn(self):
        table = dslr.read_csv(PUBLIC / "reviews" / "imdb_labelled.txt", header=False)
        result = dslr.train(table, "column_2", features=["words(column_1)"])
        self.assertEqual(len(table), 1000)
        # Its score on a random fifth is 0.77, with a standard deviation of 0.03.
        self.assertClose(result.holdout.score.accuracy, 0.77, 2 * 0.03)
