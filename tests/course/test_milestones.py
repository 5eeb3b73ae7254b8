import os
import random
import shutil
from unittest import mock

from dslr import read_csv
from dslr.course.grader.execution import WORKBOOK_FILENAME
from dslr.course.grader.exercises import EXERCISES
from dslr.course.grader.workbook import WORKBOOK_HEADER, format_solution
from dslr.course.milestones import project
from dslr.course.milestones.catalog import MILESTONES, STARTERS
from dslr.course.milestones.jobs import Job, run_job
from dslr.course.milestones.profiler import explain_slowness
from dslr.course.milestones.starters.project import build_design_matrix, estimate_learning_rate
from tests.support import ROOT, Case, python, rows_of, slow

MILESTONE_EXERCISES = [name for name, exercise in EXERCISES.items() if exercise.lesson <= 11]


def build_solved_workbook(last_lesson=11):
    exercises = [exercise for exercise in EXERCISES.values() if exercise.lesson <= last_lesson]
    return "\n".join([WORKBOOK_HEADER, *map(format_solution, exercises)])


def load_namespace(source):
    namespace = {}
    exec(compile(source, WORKBOOK_FILENAME, "exec"), namespace)
    return namespace


def list_statuses(result):
    return [milestone["status"] for milestone in result["milestones"]]


class Milestones(Case):
    def test_required_exercises_cover_workbook_and_end_at_documented_lessons(self):
        required = {name for milestone in MILESTONES for name in milestone.required_exercises}
        self.assertEqual(required, set(MILESTONE_EXERCISES))
        last_lessons = {
            name: EXERCISES[milestone.required_exercises[-1]].lesson
            for name, milestone in STARTERS.items()
        }
        self.assertEqual(
            last_lessons,
            {"describe": 3, "houses": 7, "race": 8, "penalty": 10, "ring": 11, "project": 7},
        )

    def test_practice_runs_from_zip_archive(self):
        archive = shutil.make_archive("package", "zip", ROOT, "dslr")

        def run_practice(*arguments):
            process = python("-m", "dslr", "practice", *arguments, env={"PYTHONPATH": archive})
            self.assertEqual(process.code, 0, process.err)
            return process.out

        self.assertRegex(run_practice("--solution"), r"(?s)def count.*package\.zip.*01-reading")
        self.assertIn("def sort_students", run_practice("--starter", "houses"))
        self.write(build_solved_workbook(3), "practice/workbook.py")
        self.assertIn("describe: passed", run_practice())
        self.assertIn("<script", self.read("practice/most_alike.svg"))

    def test_practice_passes_all_milestones_by_calling_workbook_functions(self):
        spy = (
            "def spy_on(function):\n"
            "    def first_call(*arguments):\n"
            "        caller = sys._getframe(1).f_code.co_filename\n"
            "        if function not in seen and caller == 'starter':\n"
            "            seen.add(function)\n"
            "            with open('called.txt', 'a') as file:\n"
            "                file.write(function.__name__ + ' ')\n"
            "        return function(*arguments)\n"
            "    return first_call\n"
            "import sys\nseen = set()\n"
        )
        spy += "".join(f"{name} = spy_on({name})\n" for name in MILESTONE_EXERCISES)
        self.write(build_solved_workbook() + spy, "workbook.py")
        result = self.json("practice", ".")
        self.assertEqual(list_statuses(result), ["passed"] * 5)
        self.assertEqual(set(self.read("called.txt").split()), set(MILESTONE_EXERCISES))
        for chart in ("most_alike", "loss_curve", "race", "penalty", "ring"):
            with self.subTest(chart):
                self.assertIn("<svg", self.read(f"{chart}.svg"))

        self.ok("sample", "hogwarts")
        predictions = rows_of(self.read("houses.csv"))
        truth = rows_of(self.read("dataset_truth.csv"))
        correct_count = sum(a == b for a, b in zip(predictions[1:], truth[1:]))
        self.assertClose(result["finale"]["accuracy"], correct_count / 420)
        self.assertClose(result["finale"]["costs"]["Slytherin"][0], 0.693147, 1e-6)  # ln 2

    def test_milestone_runs_when_ready_and_backs_up_user_files(self):
        self.write(build_solved_workbook(3), "workbook.py")
        self.write("my drawing", "most_alike.svg")
        process = self.ok("practice", ".")
        self.assertIn("Astronomy and Defense Against the Dark Arts, with r = -1.0000", process.out)
        self.assertIn("most_alike.backup-1.svg", process.err)
        self.assertEqual(self.read("most_alike.backup-1.svg"), "my drawing")

        self.write(build_solved_workbook(7), "workbook.py")
        self.write("street,price\nElm,3\n", "houses.csv")
        result = self.json("practice", ".")
        self.assertEqual(list_statuses(result), ["passed", "passed", "todo", "todo", "todo"])
        self.assertIsNone(result["finale"])
        self.assertEqual(self.read("houses.backup-1.csv"), "street,price\nElm,3\n")

    def test_milestone_names_unwritten_function_that_it_waits_for(self):
        source = build_solved_workbook(7).replace("def dot(", "def unused(")
        self.write(source, "workbook.py")
        out = self.ok("practice", ".").out
        self.assertIn("Milestone 2 of 5, houses: not yet\nIt is waiting for dot.", out)
        self.assertNotIn("race", out)
        statuses = {exercise["status"] for exercise in self.json("practice", ".")["exercises"]}
        self.assertEqual(statuses, {"passed", "todo"})

    def test_run_job_reports_exception_with_line_number(self):
        source = "def count(xs):\n    return len(xs) / (len(xs) < 400)\n"
        namespace = {**load_namespace(build_solved_workbook(3)), **load_namespace(source)}
        outcome = run_job(Job("describe"), namespace, unsolved={})
        self.assertEqual(outcome.status, "failed")
        self.assertIn("line 2: ZeroDivisionError", outcome.message)

    @slow
    def test_starter_option_prints_programs_that_run_without_dslr(self):
        starters = [self.ok("practice", "mine", "--starter", name).out for name in STARTERS]
        self.assertNotRegex("".join(starters), "dslr|->|__future__")
        self.write(build_solved_workbook() + "".join(starters), "mine/workbook.py")
        process = python("-I", "mine/workbook.py")
        self.assertRegex(
            process.out + process.err,
            "(?s)Most correlated.*houses.csv.*Softmax.*Best l2.*network.*baseline",
        )

    def test_explain_slowness_names_function_that_repeats_calls(self):
        for source, exercise_name, expected in (
            (
                "def std(xs):\n    return sum((x - mean(xs)) ** 2 for x in xs) ** 0.5",
                "scale",
                "std repeats work: it calls mean",
            ),
            (
                "def step(rows, y, theta, rate):\n"
                "    return [t - rate * gradient(rows, y, theta)[j] for j, t in enumerate(theta)]",
                "one_vs_all",
                "step repeats work: it calls gradient",
            ),
            (
                "def quantile(xs, q):\n    return [sorted(xs)[i] for i in range(len(xs))][0]",
                "quantile",
                "quantile repeats work: it calls sorted",
            ),
        ):
            with self.subTest(exercise_name):
                self.assertIn(
                    expected,
                    explain_slowness(
                        load_namespace(build_solved_workbook() + source), [exercise_name], []
                    ),
                )

    def test_explain_slowness_ignores_repeats_in_rarely_sampled_function(self):
        namespace = load_namespace(
            build_solved_workbook() + "def std(xs):\n    return [mean(xs) for x in xs][0]"
        )
        message = explain_slowness(namespace, ["scale"], [["dot", "cost"]] * 9 + [["mean", "std"]])
        self.assertRegex(message, "^It spent the most time in dot")

    def test_explain_slowness_finds_no_repeats_in_reference_solutions(self):
        self.assertEqual(
            explain_slowness(load_namespace(build_solved_workbook()), list(EXERCISES), []), ""
        )

    def test_run_job_times_out_and_names_hottest_function(self):
        namespace = load_namespace(
            build_solved_workbook(3) + "def count(xs):\n    while len(xs) > 99:\n        xs = xs\n"
        )
        status, message, _ = run_job(Job("describe", timeout_seconds=0.4), namespace, unsolved={})
        self.assertEqual(status, "failed")
        self.assertIn("most time in count", message)


class Project(Case):
    def write_table(self, row_count):
        """Three classes by size, with missing values, a category, a constant, an unlabeled row."""
        rng = random.Random(1)
        table = [["size", "<colour>", "same", "kind"], [3, "red", 1, ""]]
        for i in range(row_count):
            size = "" if i % 17 == 0 else round(rng.gauss(6 * (i % 3), 1), 3)
            table.append([size, rng.choice(["red", "blue", ""]), 1, "abc"[i % 3]])
        return self.write(table)

    def test_data_option_uses_same_test_rows_as_train(self):
        self.write(build_solved_workbook(7), "workbook.py")
        arguments = [self.write_table(60), "--target", "kind"]
        result = self.json("practice", ".", "--exercise", "dot", "--data", *arguments)["project"]
        holdout = self.json("train", *arguments)["holdout"]
        self.assertEqual(result["library_accuracy"], holdout["accuracy"])
        self.assertClose([result["baseline"], result["rows"]], [20 / 60, 60])
        self.assertGreater(result["accuracy"], 0.8)  # the classes are six standard deviations apart
        self.assertIn("&lt;colour&gt;", self.read("boundary.svg"))

    def test_data_option_lists_unsolved_exercises(self):
        result = self.json("practice", "--data", self.write_table(30), "--target", "kind")[
            "project"
        ]
        self.assertEqual((result["accuracy"], result["status"]), (None, "todo"))
        self.assertIn("one_vs_all", result["message"])
        self.assertEqual(os.listdir("practice"), ["workbook.py"])

    def test_build_design_matrix_fits_encoding_on_training_rows_only(self):
        # The training sizes 1, 3, 5 have mean 3 and std 2. "c" is only in a test row.
        columns = [[1, 3, 5, 103, None], ["a", "a", "b", "c", "b"], [7, 7, 7, 8, 9]]
        self.assertClose(
            build_design_matrix(columns, [0, 1, 2]),
            [[1, -1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [1, 50, 0, 0], [1, 0, 0, 1]],
        )

    def test_estimate_learning_rate_is_lower_for_correlated_columns(self):
        # Ten copies of a column of 1 and -1 give XᵀX / m a largest eigenvalue of 10.
        self.assertClose(estimate_learning_rate([[1.0] + [x] * 10 for x in (1, -1)]), 6 / 10, 1e-6)

    def test_project_samples_training_rows_but_tests_every_row(self):
        with mock.patch.multiple(project, OPERATION_BUDGET=1, MIN_SAMPLE_SIZE=10):
            job = project.Project(read_csv(self.write_table(60)), "kind").job
        folds = [arguments for name, arguments in job.calls if name == "train_and_predict"]
        self.assertEqual([len(labels) for _, labels, *_ in folds], [10] * 5)
        self.assertEqual(sum(len(test) for *_, test, _ in folds), 60)

    def test_data_option_rejects_invalid_input_before_writing(self):
        self.refused(["practice", "--target", "kind"], "Add --data", code=2)
        self.refused(["practice", "--data", "none.csv", "--target", "kind"], "none.csv")
        self.refused(["practice", "--data", self.write_table(60), "--target", "size"], "continuous")
        self.refused(
            ["practice", "--data", self.write_table(9), "--target", "kind"], "too few rows"
        )
