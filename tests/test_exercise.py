"""The seven programs in tools/, each run as a student runs it."""

import os
from random import Random

import dslr
from dslr.data.hogwarts import COURSES
from tests.support import DATASETS, NEW_STUDENTS, ROOT, SCHOOL, Case, first_rows, python

PROGRAMS = [path.stem for path in (ROOT / "tools").glob("*.py") if path.stem != "launch"]


def run_program(name, *arguments):
    return python(ROOT / "tools" / f"{name}.py", *arguments, env={"PYTHONPATH": ""})


class ExerciseProgramsTest(Case):
    def test_logreg_predict_needs_only_weights_file(self):
        self.assertRegex(run_program("logreg_train", SCHOOL).out, "rate 4\n.* in 30 epochs")
        run_program("logreg_predict", NEW_STUDENTS)
        houses = self.read("houses.csv")
        self.assertRegex(houses, r"\AIndex,Hogwarts House\n0,\w+\n(\d+,\w+\n){419}\Z")
        os.remove("model.json")
        for weights in (["weights.csv"], []):
            with self.subTest(weights=weights):
                os.remove("houses.csv")
                run_program("logreg_predict", NEW_STUDENTS, *weights)
                self.assertEqual(self.read("houses.csv"), houses)
        self.assertRegex(run_program("evaluate").out, r"dataset_truth.csv\s+.*accuracy 9[5-9]")

    def test_logreg_train_matches_library_weights(self):
        data = self.write(first_rows(SCHOOL, 100))
        features = ["Flying", "Best Hand"]
        for arguments, options in (
            ([], {"features": COURSES, "optimizer": "batch", "learning_rate": 4, "epochs": 30}),
            (
                ["mini_batch", "--epochs", 3, "--features", *features],
                {"features": features, "optimizer": "minibatch", "epochs": 3},
            ),
        ):
            with self.subTest(arguments=arguments):
                run_program("logreg_train", data, *arguments, "--loss-curve", "loss.svg")
                expected = dslr.train(data, multiclass="ovr", l2=0, holdout=0, **options).model
                self.assertEqual(dslr.load_model("weights.csv").layers, expected.layers)
                self.assertIn("Gryffindor", self.read("loss.svg"))

    def test_logreg_train_batch_size_selects_minibatch(self):
        data = self.write(first_rows(SCHOOL, 100))
        run_program("logreg_train", data, "--batch-size", 10, "--epochs", 2)
        options = {"optimizer": "minibatch", "batch_size": 10, "epochs": 2, "features": COURSES}
        expected = dslr.train(data, multiclass="ovr", l2=0, holdout=0, **options).model
        self.assertEqual(dslr.load_model("weights.csv").layers, expected.layers)

    def test_logreg_train_scale_none_matches_library_weights(self):
        data = self.write(first_rows(SCHOOL, 100))
        run_program("logreg_train", data, "--scale", "none", "--epochs", 2)
        options = {"optimizer": "batch", "scale": "none", "epochs": 2, "features": COURSES}
        expected = dslr.train(data, multiclass="ovr", l2=0, holdout=0, **options).model
        actual = dslr.load_model("weights.csv")
        self.assertEqual(actual.layers, expected.layers)
        self.assertEqual({course.scaling.spread for course in actual.encoder.features}, {1})

    def test_logreg_train_rejects_invalid_batch_size(self):
        for arguments in (["--batch-size", 0], ["SGD", "--batch-size", 8]):
            with self.subTest(arguments=arguments):
                result = run_program("logreg_train", SCHOOL, *arguments)
                self.assertEqual(result.code, 2)
                self.assertIn("--batch-size", result.err)

    def test_logreg_train_reports_reason_for_stopping_early(self):
        data = self.write(first_rows(SCHOOL, 100))
        self.assertNotIn("stopped", run_program("logreg_train", data, "--epochs", 2).out)
        # At this learning rate no epoch changes the cost by 1e-5, and 5 such epochs are a plateau.
        output = run_program("logreg_train", data, "--learning-rate", 1e-9, "--epochs", 50).out
        self.assertIn("Slytherin stopped at epoch 5 (plateau): the cost stopped changing", output)

    def test_logreg_train_ignores_unlabeled_rows(self):
        header, *rows = first_rows(SCHOOL, 60)
        run_program("logreg_train", self.write([header, *rows[1:]]))
        expected = self.read("weights.csv")
        rows[0][1] = ""
        self.assertIn(
            "1 row with no label", run_program("logreg_train", self.write([header, *rows])).err
        )
        self.assertEqual(self.read("weights.csv"), expected)

    def test_logreg_train_rejects_single_house(self):
        header, *rows = first_rows(SCHOOL, 60)
        data = self.write([header, *(row for row in rows if row[1] == "Slytherin")])
        self.assertRegex(run_program("logreg_train", data).err, "expected 2 to .* houses, got 1")

    def test_logreg_predict_matches_predict_command_for_any_model(self):
        data = self.write(first_rows(SCHOOL, 100))
        for options in (
            {"multiclass": "ovr", "features": COURSES},
            {"multiclass": "ovr", "features": ["Flying", "Best Hand"]},
            {"multiclass": "ovr", "features": ["Flying", "Charms"], "degree": 2},
            {"model": "network", "features": ["Flying"], "epochs": 1},
        ):
            with self.subTest(options=options):
                dslr.save_model(dslr.train(data, holdout=0, **options).model, "model.json")
                run_program("logreg_predict", data, "--probabilities")
                expected = self.ok("predict", data, "model.json", "--probabilities").out
                self.assertEqual(self.read("houses.csv"), expected)

    def test_logreg_train_refers_other_input_to_train_command(self):
        for arguments in ([SCHOOL, "--l2", 2], [SCHOOL, "-o=m.json"], [DATASETS / "tiny.csv"]):
            with self.subTest(arguments=arguments):
                self.assertRegex(
                    run_program("logreg_train", *arguments).err, "error: .* use dslr train"
                )
        self.assertEqual(os.listdir(), [])

    def test_logreg_train_accepts_two_houses(self):
        header, *rows = first_rows(SCHOOL, 200)
        self.write([header, *(row for row in rows if row[1] in ("Gryffindor", "Slytherin"))])
        run_program("logreg_train", "data.csv")
        run_program("logreg_predict", "data.csv")
        self.assertGreater(self.json("evaluate", "houses.csv", "data.csv")["accuracy"], 0.9)

    def test_logreg_train_reports_excessive_learning_rate(self):
        # Ten correlated marks that predict the house poorly, so the curvature stays high.
        random, rows = Random(0), [["Hogwarts House", *COURSES]]
        for talent in (random.gauss(0, 1) for _ in range(200)):
            marks = [talent + random.gauss(0, 0.3) for _ in COURSES]
            rows.append(["ab"[talent > random.gauss(0, 2)], *marks])
        self.assertIn("--learning-rate", run_program("logreg_train", self.write(rows)).err)
        result = run_program("logreg_train", "data.csv", "--learning-rate", 0.4)
        self.assertRegex(result.out, r"Cost: from 0.6931 to 0.[56]")

    def test_evaluate_requires_truth_file_for_other_predictions(self):
        self.write(
            [["Index", "Hogwarts House"], *([i, "Ravenclaw"] for i in range(400))], "houses.csv"
        )
        self.assertRegex(
            run_program("evaluate").err, "school's own truth file.*evaluate.py houses.csv"
        )

    def test_describe_and_chart_programs_produce_output(self):
        self.assertIn("Kurtosis", run_program("describe", DATASETS / "tiny.csv").out)
        for name in ("histogram", "scatter_plot", "pair_plot"):
            with self.subTest(name):
                self.assertIn(f"Wrote {name}.svg", run_program(name, DATASETS / "tiny.csv").out)

    def test_help_and_errors_use_program_name(self):
        for name in PROGRAMS:
            with self.subTest(name):
                self.assertRegex(
                    run_program(name, "--help").out,
                    rf"(?s)^usage: {name}.py .*example:\s+{name}.py",
                )
        self.assertIn("logreg_train.py: error:", run_program("logreg_train").err)
