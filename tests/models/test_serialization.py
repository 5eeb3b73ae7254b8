import json

import dslr
from dslr.maths.activations import sigmoid
from dslr.models.serialization import compute_checksum, serialize_model, serialize_weights
from tests.support import DATASETS, ROOT, Case, first_rows

FIXTURES = ROOT / "tests" / "models" / "fixtures"


def compute_outputs(model, table):
    return model.compute_outputs(model.build_design_matrix(table))


class Serialization(Case):
    def test_load_model_round_trips_every_model_type(self):
        table = self.table(first_rows(DATASETS / "pokemon.csv", 80))
        for target, options in (
            ("Legendary", {"degree": 2, "scale": "minmax", "positive": "false"}),
            ("Type 1", {"multiclass": "ovr"}),
            ("Type 1", {"model": "network", "hidden": [3, 2]}),
            ("HP", {"model": "linear"}),
        ):
            with self.subTest(target=target, options=options):
                model = dslr.train(table, target, epochs=3, **options).model
                dslr.save_model(model, "m.json")
                self.assertEqual(
                    compute_outputs(dslr.load_model("m.json"), table), compute_outputs(model, table)
                )
                weights = dslr.load_model(self.write(serialize_weights(model), "w.csv"))
                self.assertEqual(serialize_model(weights), serialize_model(model))

    def test_load_model_reads_format_version_1(self):
        # The file has x scaled by (x - 4) / 2, and weights 0.5, 1, -2 for 1, x and team=red.
        model = dslr.load_model(FIXTURES / "model_version_1.json")
        self.assertClose(model.predict_proba([[10, "red"]])[0][1], sigmoid(0.5 + 3 - 2))

    def test_save_model_keeps_predictions_of_migrated_model(self):
        # In version 1, a new label was all zeros.
        dslr.save_model(dslr.load_model(FIXTURES / "model_version_1.json"), "m.json")
        self.assertEqual(json.loads(self.read("m.json"))["version"], 4)
        self.assertClose(
            dslr.load_model("m.json").predict_proba([[10, "new"]])[0][1], sigmoid(0.5 + 3)
        )

    def test_load_model_reproduces_the_predictions_of_earlier_releases(self):
        paths = [*FIXTURES.glob("*/*.model.json"), *FIXTURES.glob("*/*.weights.csv")]
        self.assertEqual(len(paths), 14)
        table = dslr.read_csv(FIXTURES / "rows.csv")
        for path in paths:
            with self.subTest(path=path):
                expected = json.loads((path.parent / "expected.json").read_text(encoding="utf-8"))
                name = path.name.partition(".")[0]
                migrated = dslr.load_model(path)
                saved_again = dslr.load_model(self.write(serialize_model(migrated), "m.json"))
                for model in (migrated, saved_again):
                    self.assertClose(model.predict(table), expected[name]["predictions"])
                    self.assertClose(compute_outputs(model, table), expected[name]["outputs"])

    def test_serialize_model_adds_only_the_tokenizer_to_the_keys_of_version_3(self):
        for path in FIXTURES.glob("version_3/*.model.json"):
            with self.subTest(path=path):
                expected = json.loads(path.read_text(encoding="utf-8"))
                actual = json.loads(serialize_model(dslr.load_model(path)))
                for feature in expected["features"]:
                    if "words" in feature:
                        feature["tokenizer"] = 1
                self.assertLessEqual(expected["settings"].keys(), actual["settings"].keys())
                self.assertEqual(actual.keys(), expected.keys())
                for key in expected.keys() - {"version", "checksum", "settings", "reading"}:
                    self.assertEqual(actual[key], expected[key])

    def test_load_model_keeps_the_tokenizer_of_a_new_model(self):
        X, y = {"text": ["C++", "C#", "😀", "😡"]}, ["a", "b", "a", "b"]
        model = dslr.LogisticRegression(features=["words(text)"]).fit(X, y)
        for text in (serialize_model(model), serialize_weights(model)):
            with self.subTest(text[:4]):
                self.assertEqual(dslr.load_model(self.write(text, "saved")).predict(X), y)

    def test_load_model_uses_the_default_for_an_absent_setting(self):
        model = dslr.LinearRegression(seed=7, batch_size=5).fit([[1], [2]], [2, 4])
        content = json.loads(serialize_model(model))
        del content["checksum"], content["settings"]["batch_size"]
        text = json.dumps({**content, "checksum": compute_checksum(content)})
        settings = dslr.load_model(self.write(text, "m.json")).config
        self.assertEqual((settings.seed, settings.batch_size), (7, 32))

    def test_load_model_keeps_column_order_of_fit(self):
        X = [[1, 0, 7], [0, 1, 7], [1, 1, 7], [2, 5, 7]]
        y = [a + 10 * b for a, b, _ in X]
        dslr.save_model(dslr.LinearRegression(features=["x2", "x1"]).fit(X, y), "m.json")
        self.assertClose(dslr.load_model("m.json").predict([[3, 4, 7]]), [3 + 10 * 4], 1e-6)

    def test_load_model_rejects_invalid_file_with_reason(self):
        self.ok("train", DATASETS / "tiny.csv", "--target", "passed", "--weights", "weights.csv")
        text = self.read("model.json")
        content = json.loads(text)
        del content["checksum"]
        wrong_shape = {**content, "weights": [[[1.0]]]}
        invalid_formula = {**content, "formulas": {"study": ["exp", ["column", "study"]]}}
        for reason, damaged in {
            "(formulas)": json.dumps(
                {**invalid_formula, "checksum": compute_checksum(invalid_formula)}
            ),
            "truncated": text[:200],
            "edited": text.replace('"study"', '"sleep"', 1),
            "not a dslr model": '{"weights": []}',
            "newer dslr": text.replace('"version": 4', '"version": 5'),
            "missing or wrong": json.dumps(
                {**wrong_shape, "checksum": compute_checksum(wrong_shape)}
            ),
            "is not a model": "[" * 200_000,
        }.items():
            with self.subTest(reason):
                self.refused(
                    ["predict", DATASETS / "tiny.csv", self.write(damaged, "m.json")],
                    "m.json",
                    reason,
                )
