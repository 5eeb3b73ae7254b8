import json
import os
import subprocess
import unittest
from pathlib import Path
from random import Random

import dslr
from dslr.learn.scaling import Scaling
from dslr.maths.activations import sigmoid
from dslr.models.serialization import serialize_model, serialize_weights
from dslr.preprocessing.encoders import Encoder, NumericEncoder
from tests.support import DATASETS, Case, as_csv, rows_of

LIBREOFFICE = os.environ.get("DSLR_LIBREOFFICE")  # it is slow, so it runs only when asked for
WEIGHTS = [0.7913254414006258, 2.718281828459045, -0.4461433452808054]


def build_model(weights=WEIGHTS, classes=("False", "True"), columns=("01", "Größe")):
    """A model whose names and means a spreadsheet will rewrite."""
    rows = [dict.fromkeys(columns, x) for x in range(len(classes))]
    model = dslr.LogisticRegression(epochs=1).fit(rows, list(classes))
    scaling = Scaling(76.615, 27.68500090301606, 76.615, 27.68500090301606)
    model.encoder = Encoder([NumericEncoder(column, scaling) for column in columns], [])
    model.layers = [[[w * (k + 1) for w in weights] for k in range(len(model.layers[0]))]]
    return model


def build_legacy_rows(model):
    """The rows of the legacy layout, whose JSON has no weights and no scalings."""
    rows = rows_of(serialize_weights(model))
    content = json.loads(rows[-1][1][1:])
    del content["weights"]
    for feature in content["features"]:
        del feature["scaling"]
    rows[-1][1] = "#" + json.dumps(content)
    return rows


class WeightsFileCase(Case):
    def load_rows(self, rows):
        return dslr.load_model(self.write(as_csv(rows, delimiter=";"), "w.csv"))

    def load_weights(self, cells, saved_weights=WEIGHTS, rows=None):
        """The weights that predict, once these cells have replaced the first ones."""
        rows = rows or rows_of(serialize_weights(build_model(saved_weights)))
        for row, cell in zip(rows[1:], cells):
            row[1] = row[1] if cell is None else cell
        return self.load_rows(rows).layers[0][0]

    def assertRefused(self, phrase, function, *arguments, **options):
        self.assertRaisesRegex(dslr.DslrError, phrase, function, *arguments, **options)


class EditedCells(WeightsFileCase):
    def test_predict_uses_edited_weights(self):
        self.ok("train", DATASETS / "tiny.csv", "--target", "passed", "--weights", "w.csv")
        rows = rows_of(self.read("w.csv"))
        self.assertEqual(rows[0], ["term", "yes", "mean", "std", "center", "spread"])
        # The first student studied for 1 hour, so z = 0.5 + 7 · (1 - center) / spread + 0 · sleep.
        center, spread = map(float, rows[2][4:])
        for row, cell in zip(rows[1:], ["0,5", 7, 0]):
            row[1] = cell
        self.load_rows(rows)
        output = self.ok("predict", DATASETS / "tiny.csv", "w.csv", "--probabilities").out
        self.assertClose(
            float(rows_of(output)[1][-1]), sigmoid(0.5 + 7 * (1 - center) / spread), 1e-6
        )

    def test_load_model_reads_names_and_scalings_from_json(self):
        model = build_model()
        rows = rows_of(serialize_weights(model))
        rows[0][1] = "TRUE"
        rows[2][0] = "1"
        rows[2][2] = rows[2][4] = "76615"
        self.write(as_csv(rows).encode("cp1252"), "w.csv")
        self.assertEqual(serialize_model(dslr.load_model("w.csv")), serialize_model(model))

    def test_load_model_ignores_reformatted_weight(self):
        shortened = ["2,718281828", "2.71828182845904", "2.72E+00"]
        without_point = ["2718281828459045", "2.718.281.828.459.040", "2,71828E+15", "2,72E+15"]
        for cell in shortened + without_point:
            with self.subTest(cell=cell):
                self.assertEqual(self.load_weights([None, cell]), WEIGHTS, cell)
        short = [76.615, 2.5, 1.234e-20]
        self.assertEqual(self.load_weights(["76615", "2.500.000", "1,234E-017"], short), short)

    def test_serialize_weights_pads_weights_that_resemble_dates(self):
        rows = rows_of(serialize_weights(build_model([76.615, 2.5, 1.2024])))
        self.assertEqual([row[1] for row in rows[1:4]], ["76.615000", "2.500000", "1.202400"])

    def test_load_model_applies_edits_that_resemble_damage(self):
        for cell in ("3", "0", "2.7200001", "2718.281828459045", "3000", "2.718282828459045"):
            with self.subTest(cell=cell):
                self.assertEqual(
                    self.load_weights([None, cell]), [WEIGHTS[0], float(cell), WEIGHTS[2]]
                )
        self.assertEqual(self.load_weights([0, 0, 0], [0.1, 0.2, 0.3]), [0, 0, 0])
        self.assertEqual(self.load_weights([5, 2000], [0.0052, 2.0, 1.0]), [5, 2000, 1])

    def test_load_model_rejects_dates_and_rounded_weights(self):
        for cell in ("02. Jul", "02.07.2026", "7/2/26", "", "1.234.567", "nan", "1e999"):
            with self.subTest(cell=cell):
                self.assertRefused(
                    "w.csv: on line 3.* not a number", self.load_weights, [None, cell]
                )
        for decimals in range(5):
            with self.subTest(decimals=decimals):
                self.assertRefused(
                    "rounded", self.load_weights, [f"{w:.{decimals}f}" for w in WEIGHTS]
                )

    def test_load_model_restores_any_unedited_weight(self):
        random = Random(0)
        for trial in range(30):
            with self.subTest(trial=trial):
                saved_weights = [
                    random.gauss(0, 1) * 10 ** random.randint(-12, 12) for _ in WEIGHTS
                ]
                for digits in (15, 9, 6):
                    cells = [f"{w:.{digits}G}".replace(".", ",") for w in saved_weights]
                    self.assertEqual(self.load_weights(cells, saved_weights), saved_weights)
                cells = [repr(w).replace(".", "") for w in saved_weights]
                self.assertEqual(self.load_weights(cells, saved_weights), saved_weights)

    def test_load_model_rejects_moved_rows_and_columns(self):
        for rows in (rows_of(serialize_weights(build_model())), build_legacy_rows(build_model())):
            with self.subTest(is_legacy='"weights"' not in rows[-1][1]):
                header, one, a, b, *rest = rows
                for body in ([one, b, a], [a, b, one], [one, a], [one, b], [one, a, b, b]):
                    self.assertRefused("moved", self.load_rows, [header, *body, *rest])
                self.assertRefused("not a whole model", self.load_rows, [header, one, a, b])
        self.assertRefused("moved", self.load_weights, sorted(WEIGHTS))
        rows = rows_of(serialize_weights(build_model(classes=("1-2", "3-4", "5-6"))))
        rows[0][1:4] = ["01. Feb", "03. Apr", "05. Jun"]
        self.assertEqual(self.load_rows(rows).target.classes, ["1-2", "3-4", "5-6"])
        for order in ([0, 2, 1, 3, 4, 5, 6, 7], [0, 1, 3, 4, 5, 6, 7], [0, 1, 1, 2, 3, 4, 5, 6, 7]):
            with self.subTest(order=order):
                table = [[row[k] for k in order] for row in rows[:4]]
                self.assertRefused("moved", self.load_rows, table + rows[4:])

    def test_load_model_rejects_weights_of_version_1_0_0(self):
        self.assertRefused(
            "1.0.0", self.load_rows, [["passed", "intercept", "study"], ["yes", 0, 1]]
        )

    def test_load_model_applies_edits_to_legacy_layout(self):
        rows = build_legacy_rows(build_model())
        rows[0][1] = "TRUE"
        rows[2][0] = "1"
        self.assertEqual(serialize_model(self.load_rows(rows)), serialize_model(build_model()))
        self.assertEqual(self.load_weights([0, "0,5", 1000], rows=rows), [0, 0.5, 1000])

    def test_load_model_detects_damage_to_legacy_layout(self):
        for column, cell in ((2, "76615"), (1, "76615"), (1, "2,71828E+15")):
            with self.subTest(column=column, cell=cell):
                rows = build_legacy_rows(build_model())
                rows[2][column] = cell
                self.assertRefused("line 3.* lost its decimal point", self.load_rows, rows)
        rounded = ["0.79", "2.72", "-0.45"]
        self.assertRefused(
            "rounded", self.load_weights, rounded, rows=build_legacy_rows(build_model())
        )


@unittest.skipUnless(LIBREOFFICE, "DSLR_LIBREOFFICE is not set")
class InLibreOffice(WeightsFileCase):
    def resave_files(self, locale, *names):
        """Open each file and save it, unchanged, in a directory named after the locale."""
        profile = Path(locale, "profile").resolve().as_uri()
        command = [LIBREOFFICE, f"-env:UserInstallation={profile}", "--headless"]
        # Commas, double quotes and UTF-8; "true" turns on the detection of dates and booleans.
        command += ["--infilter=CSV:44,34,76,1,,0,false,true", "--convert-to", "csv"]
        subprocess.run(
            [*command, "--outdir", locale, *names],
            env={**os.environ, "LC_ALL": f"{locale}.UTF-8"},
            check=True,
            capture_output=True,
            timeout=120,
        )

    def test_load_model_reads_files_saved_in_english_and_german_locales(self):
        models = {
            "booleans.csv": build_model(),
            "codes.csv": build_model([76.615, 2.5, 1.234e-20], ("01", "02", "1/2")),
            "small.csv": build_model([1.2345678901234567e-05, -1234.567, 0.0]),
        }
        for name, model in models.items():
            self.write(serialize_weights(model), name)
        self.write(as_csv(build_legacy_rows(build_model())), "legacy.csv")
        rows = rows_of(serialize_weights(build_model()))
        rows[2][1] = "5"
        self.write(as_csv(rows), "edited.csv")
        for locale, mean in (("en_US", "76.615"), ("de_DE", "76615")):
            with self.subTest(locale=locale):
                self.resave_files(locale, *models, "legacy.csv", "edited.csv")
                self.assertIn(mean, self.read(f"{locale}/booleans.csv").splitlines()[2])
                for name, model in models.items():
                    self.assertEqual(
                        serialize_model(dslr.load_model(f"{locale}/{name}")), serialize_model(model)
                    )
                edited = dslr.load_model(f"{locale}/edited.csv")
                self.assertEqual(edited.layers, [[[WEIGHTS[0], 5, WEIGHTS[2]]]])
        self.assertClose(dslr.load_model("en_US/legacy.csv").layers, [[WEIGHTS]])
        self.assertRefused("lost its decimal point", dslr.load_model, "de_DE/legacy.csv")
