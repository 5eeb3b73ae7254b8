import ast
import shutil

from dslr.course import sorting_hat as hat
from dslr.course.grader import solutions
from dslr.course.grader.exercises import EXERCISES
from dslr.learn.cost import Cost
from dslr.learn.losses import sigmoid_loss
from dslr.learn.one_vs_all import build_one_vs_all_costs, select_argmax
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.learn.optimizers.minimize import minimize
from dslr.learn.scaling import Scaling
from dslr.maths import stats
from dslr.maths.activations import softmax
from dslr.maths.correlation import compute_correlation
from dslr.maths.matrix import Matrix
from dslr.metrics.classification import compute_classification_metrics
from tests.support import NEW_STUDENTS, PUBLIC, SCHOOL, Case, first_rows, needs_public_data, python


class SortingHat(Case):
    def test_one_vs_all_and_predict_match_library(self):
        table = self.table(first_rows(SCHOOL, 300))
        columns = [[1.0] * 300]
        for marks in (table[course].numbers for course in hat.COURSES):
            moments = stats.mean(stats.drop_nan(marks)), stats.std(stats.drop_nan(marks))
            columns.append(Scaling(*moments, *moments).apply(marks))
        houses = table["Hogwarts House"].labels
        names = sorted(set(houses))
        costs = build_one_vs_all_costs(Matrix(columns), list(map(names.index, houses)), 4)
        optima = [
            minimize(J, J.start(), config=OptimizerConfig(hat.LEARNING_RATE, epochs=hat.EPOCHS)).end
            for J in costs
        ]
        rows = hat.design(hat.read("data.csv"), hat.read("data.csv"))
        thetas = hat.one_vs_all(rows, houses, hat.LEARNING_RATE, hat.EPOCHS)
        self.assertClose(thetas, {name: end.theta for name, end in zip(names, optima)})
        class_indices = select_argmax([end.logits[0] for end in optima])
        self.assertEqual([hat.predict(x, thetas) for x in rows], [names[k] for k in class_indices])

    def run_copy(self, *files):
        return python("-I", shutil.copy(hat.__file__, "hat.py"), *files)

    def test_main_runs_standalone_in_plain_python(self):
        self.run_copy(SCHOOL, NEW_STUDENTS)
        self.assertGreater(
            self.json("evaluate", "houses.csv", SCHOOL.with_name("dataset_truth.csv"))["accuracy"],
            0.95,
        )
        node_types = set(map(type, ast.walk(ast.parse(self.read("hat.py")))))
        self.assertFalse(node_types & {ast.ClassDef, ast.GeneratorExp, ast.Yield})
        self.assertRegex(self.run_copy("absent.csv", "absent.csv").err, "^error: .*absent.csv")

    def test_write_predictions_replaces_only_a_file_with_the_same_columns(self):
        for existing in ("", "Index,Hogwarts House\n0,a\n", '\ufeff"Index","Hogwarts House"\r\n'):
            with self.subTest(existing):
                hat.write_predictions(self.write(existing, "houses.csv"), [["0", "b"]])
                self.assertEqual(self.read("houses.csv"), "Index,Hogwarts House\n0,b\n")
        self.write("address,price\n1 High St,400000\n", "houses.csv")
        with self.assertRaisesRegex(SystemExit, "houses.csv has other columns"):
            hat.write_predictions("houses.csv", [["0", "b"]])
        self.assertEqual(self.read("houses.csv"), "address,price\n1 High St,400000\n")

    @needs_public_data
    def test_main_reaches_98_percent_on_public_data(self):
        files = (PUBLIC / "hogwarts" / f"dataset_{part}.csv" for part in ("train", "test"))
        self.assertIn("Right on 98.", self.run_copy(*files).out)

    def test_solutions_match_library(self):
        def compute_metrics(truth, predictions):
            return compute_classification_metrics(truth, predictions, [0, 1]).classes[1]

        library = {
            solutions.quantile: stats.quantile,
            solutions.correlation: compute_correlation,
            solutions.softmax: softmax,
            solutions.precision: lambda *labels: compute_metrics(*labels).precision,
            solutions.recall: lambda *labels: compute_metrics(*labels).recall,
            solutions.penalised_gradient: lambda rows, y, theta, l2: (
                Cost(Matrix(list(zip(*rows))), y, sigmoid_loss, l2).evaluate(theta).gradient
            ),
        }
        for solution, library_function in library.items():
            for arguments in EXERCISES[solution.__name__].generate_inputs():
                with self.subTest(solution.__name__, arguments=arguments):
                    self.assertClose(solution(*arguments), library_function(*arguments))

    def test_momentum_and_backpropagate_match_worked_values(self):
        # v = -3.6 + 0.9 · -4 and θ = 0.4 + 0.72. The hidden errors are -½·2·1 and -½·-4·0.
        self.assertClose(solutions.momentum([0.4], [-4], [-3.6], 0.1), [[1.12], [-7.2]])
        self.assertClose(solutions.backpropagate([1, 3], [1, 0], [2, -4], -0.5), [[-1, -3], [0, 0]])
