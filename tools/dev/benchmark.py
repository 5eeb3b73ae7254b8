"""Time dslr as whole processes. Prints Markdown tables for dslr/docs/performance.md.

    peers    each command beside the usual libraries, on the public data; --slow adds SLOW_JOBS
    growth   ten times the rows, on fresh invented data
    others   optimizers, models, wide files and the Python API, on fresh invented data
    pass     one cost-and-gradient pass against its bare dot products
    serve    the latency of an example and of a check in `learn --serve`, for dslr/docs/server.md

Run it with a Python 3.15 that has tools/dev/requirements.txt. It needs Linux or macOS.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path
from random import Random
from statistics import median
from urllib.request import ProxyHandler, build_opener

from peers import CURVE_L2_VALUES, LASSO_L1, RESAMPLE_COUNT

ROOT = Path(__file__).resolve().parents[2]
ENVIRONMENT = {
    **{k: v for k, v in os.environ.items() if not k.startswith(("OPENBLAS", "PYTHON"))},
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1"),  # the quicker setting here
    "PYTHONPATH": str(ROOT),
    "MPLBACKEND": "Agg",
}
HOUSE = "Hogwarts House"
AS_COLUMNS = """
import pandas, pickle, sys
with open(sys.argv[1] + ".pickle", "wb") as file:
    pickle.dump(pandas.read_csv(sys.argv[1]).to_dict("list"), file)
"""
DIGITS = """
from sklearn.datasets import load_digits
load_digits(as_frame=True).frame.to_csv("digits.csv", index=False)
"""
IMPORT_PEERS = """
import matplotlib.pyplot, seaborn, statsmodels.api
from sklearn import compose, impute, linear_model, model_selection, neural_network
"""
LOANS = ["--target", "loan_status"]
SLOW_JOBS = ("`pairplot`, Hogwarts", "one fit, `--model network`, credit")


def measure_command(*command):
    """Run `command`, and return its wall time in seconds and its peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        env=ENVIRONMENT,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return time.perf_counter() - start, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def cache_bytecode(directory):
    """Compile dslr and its peers into `directory`, even if their own directories are read-only."""
    ENVIRONMENT["PYTHONPYCACHEPREFIX"] = str(directory)
    measure_command(sys.executable, "-m", "compileall", ROOT / "dslr")
    measure_command(sys.executable, "-c", IMPORT_PEERS)


def measure_interleaved(commands, runs):
    """The measurements of each command. Runs are interleaved, so that noise affects all equally."""
    first = [measure_command(*command) for command in commands]
    if max(seconds for seconds, _ in first) > 10:  # too slow to repeat, and to need warming up
        return [[each] for each in first]
    return list(zip(*([measure_command(*command) for command in commands] for _ in range(runs))))


def compute_medians(measurements):
    return [median(values) for values in zip(*measurements)]


def print_row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(*cells):
    print_row(*cells)
    print_row(*["---"] * len(cells))


def write_jittered_loans(source, path, seed):
    """Ten times as many loans, drawn from these, with incomes that seldom repeat."""
    names, *loans = csv.reader(source.read_text().splitlines())
    random, j = Random(seed), names.index("person_income")
    with open(path, "w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(names)
        for loan in random.choices(loans, k=10 * len(loans)):
            income = round(int(loan[j]) * random.uniform(0.95, 1.05))
            writer.writerow([*loan[:j], income, *loan[j + 1 :]])


def write_mixed_columns(path, seed):
    """10,000 invented rows of 40 numbers and 10 columns of labels, with a continuous target."""
    random = Random(seed)
    with open(path, "w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*(f"x{j}" for j in range(50)), "y"])
        for _ in range(10_000):
            numbers = [round(random.gauss(0, 1), 3) for _ in range(40)]
            codes = [random.randrange(3 + j) for j in range(10)]
            y = round(sum(numbers[:10]) + sum(codes[:5]) + random.gauss(0, 1), 3)
            writer.writerow([*numbers, *(f"label {code}" for code in codes), y])


def list_peer_jobs(args, dslr):
    """By job name: the peer's name, the dslr command, and the arguments of peers.py."""
    school = [args.data / "hogwarts" / "dataset_train.csv", HOUSE]
    school += ["Index", "First Name", "Last Name", "Birthday"]
    credit = [args.data / "credit" / "credit_risk_dataset.csv", "loan_status"]
    reviews = [args.data / "reviews" / "imdb_labelled.txt", "column_2"]
    default = [args.data / "textbook" / "Default.csv", "default", "rownames"]
    boston = [args.data / "textbook" / "Boston.csv", "medv", "rownames"]
    mixed = ["mixed.csv", "y"]
    small = {"Hogwarts": school, "credit": credit}
    large = {"325,810 loans": ["credit10.csv", "loan_status"]}
    jobs = {}

    def add_jobs(title, tables, peer_name, peer_job, command, *options):
        for name, table in tables.items():
            target = [] if command in ("describe", "predict") else ["--target", table[1]]
            ours = [*dslr, command, table[0], *target, *options]
            jobs[f"{title}, {name}"] = peer_name, ours, [peer_job, *table]

    sklearn = "scikit-learn"
    one_fit = ["train", "--holdout", 0]
    linear = ["--model", "linear"]
    add_jobs("`describe`", small | large, "pandas", "describe", "describe")
    add_jobs("`histogram`", small, "matplotlib", "histogram", "histogram")
    add_jobs("`scatter`", small, "matplotlib", "scatter", "scatter")
    add_jobs("`pairplot`", {"Hogwarts": school}, "seaborn", "pairplot", "pairplot")
    exercise = [dslr[0], ROOT / "tools/logreg_train.py", school[0]]
    jobs["`logreg_train.py`, Hogwarts"] = "pandas and numpy", exercise, ["exercise", *school]
    for name, table in small.items():  # `predict` loads the model of the job before it
        add_jobs("one fit", {name: table}, sklearn, "train", *one_fit)
        add_jobs("`predict`", {name: table}, sklearn, "predict", "predict", "-o", "-")
    add_jobs("one fit", {"digits": ["digits.csv", "target"], **large}, sklearn, "train", *one_fit)
    frame = [dslr[0], ROOT / "tools/dev/peers.py", "dslr_on_frame", *credit]
    jobs["one fit on a DataFrame, credit"] = sklearn, frame, ["train", *credit]
    for options, tables, peer_name, peer_job in (
        ("--degree 2", {"Hogwarts": school}, sklearn, "degree_2"),
        ("--model network", {"credit": credit}, "`MLPClassifier`", "network"),
        ("--model linear", {"50 mixed columns": mixed}, "`LinearRegression`", "linear"),
    ):
        add_jobs(f"one fit, `{options}`", tables, peer_name, peer_job, *one_fit, *options.split())
    lasso = [*one_fit, *linear, "--l1", LASSO_L1]
    add_jobs("one fit, the lasso", {"50 mixed columns": mixed}, "`Lasso`", "lasso", *lasso)
    words = ["train", "--holdout", 0.2, "--no-header", "--features", "words(column_1)"]
    add_jobs("a holdout on `words`", {"film reviews": reviews}, sklearn, "words", *words)
    add_jobs("`compare`", small, "`cross_val_score`", "compare", "compare")
    curve = ["compare", "--vary", f"l2={','.join(map(str, CURVE_L2_VALUES))}", "--chart", "l2.svg"]
    add_jobs("a validation curve", {"Hogwarts": school}, sklearn, "validation_curve", *curve)
    for options, tables, peer_job in (
        ([], {"credit": credit}, "coefficients"),
        (["--diagnostics"], {"Default": default}, "diagnostics"),
    ):
        title = f"`{' '.join(['coefficients', *options])}`"
        add_jobs(title, tables, "statsmodels", peer_job, "coefficients", *options)
    title = f"`coefficients --bootstrap {RESAMPLE_COUNT}`"
    bootstrap = ["coefficients", "--bootstrap", RESAMPLE_COUNT]
    add_jobs(title, {"Default": default}, "statsmodels", "bootstrap", *bootstrap)
    add_jobs(title, {"Boston": boston}, "statsmodels", "bootstrap", *bootstrap, *linear)
    return jobs


def benchmark_peers(args, dslr):
    credit = args.data / "credit" / "credit_risk_dataset.csv"
    write_jittered_loans(credit, "credit10.csv", args.seed)
    write_mixed_columns("mixed.csv", args.seed)
    measure_command(sys.executable, "-c", DIGITS)
    print_header("job", "peer", "dslr, s", "peer, s", "peer / dslr")
    for name, (peer_name, ours, theirs) in list_peer_jobs(args, dslr).items():
        if not is_selected(name, args):
            continue
        peer = [sys.executable, ROOT / "tools/dev/peers.py", *theirs]
        ours, theirs = measure_interleaved([ours, peer], args.runs)
        ratio = median(b[0] / a[0] for a, b in zip(ours, theirs))
        seconds = (f"{compute_medians(side)[0]:.2f}" for side in (ours, theirs))
        print_row(name, peer_name, *seconds, f"**{ratio:.{0 if ratio >= 10 else 1}f}×**")


def is_selected(name, args):
    """Whether to run the job `name`: it matches --only, or else it is quick or --slow is given."""
    if args.only:
        return any(part in name for part in args.only)
    return args.slow or name not in SLOW_JOBS


def generate_sample(dslr, name, rows, seed):
    directory = f"{name}{rows}"
    measure_command(*dslr, "sample", name, "--rows", rows, "--seed", seed, "-o", directory)
    return Path(directory)


def benchmark_growth(args, dslr):
    def build_commands(rows):
        loans = generate_sample(dslr, "credit", rows, args.seed) / "credit.csv"
        writers = generate_sample(dslr, "handwriting", rows // 10, args.seed)
        lists = [
            writers / f"handwriting512_{part}.csv" for part in ("features", "same", "different")
        ]
        model, predictions = f"{rows}.json", f"{rows}.csv"
        with_target = (
            "histogram",
            "scatter",
            "pairplot",
            "compare",
            "coefficients",
            "trace",
            "report",
        )
        return {
            "describe": [loans],
            "train": [loans, *LOANS, "-o", model],
            "predict": [loans, model, "--probabilities", "-o", predictions],
            "evaluate": [predictions, loans],
            "explain": [loans, model, "--row", 0],
            **{name: [loans, *LOANS] for name in with_target},
            "pairs": [*lists, "--combine", "subtract", "-o", "pairs.csv"],
            "sample": ["credit", "--rows", rows, "--force"],
        }

    small, large = build_commands(20_000), build_commands(200_000)
    print_header("command", "20,000 rows, s", "200,000 rows, s", "time, ratio", "memory, ratio")
    for name in small:
        both = [[*dslr, name, *words[name]] for words in (small, large)]
        (t, memory), (big_t, big_memory) = map(
            compute_medians, measure_interleaved(both, args.runs)
        )
        print_row(
            name, f"{t:.2f}", f"{big_t:.2f}", f"{big_t / t:.1f}", f"{big_memory / memory:.1f}"
        )


def benchmark_others(args, dslr):
    school = generate_sample(dslr, "hogwarts", 1600, args.seed) / "dataset_train.csv"
    loans = generate_sample(dslr, "credit", 30_000, args.seed) / "credit.csv"
    writers = generate_sample(dslr, "handwriting", 3000, args.seed)
    lists = [writers / f"handwriting512_{part}.csv" for part in ("features", "same", "different")]
    pairs = ["pairs", *lists, "--combine", "concatenate", "--per-class", 2000, "-o", "wide.csv"]
    train, wide = ["-m", "dslr", "train"], ["wide.csv", "--target", "target"]
    rows = "[[(i * j * 7919 % 101) / 7 for j in range(1, 11)] for i in range(20000)]"
    labels = "[x[0] + x[1] > i % 25 for i, x in enumerate(X)]"
    fit = f"X = {rows}; dslr.LogisticRegression().fit(X, {labels}).predict(X)"
    small_loans = generate_sample(dslr, "credit", 3000, args.seed) / "credit.csv"
    terms = ["--features", "log(person_income)", "loan_amnt^2", "loan_grade:loan_percent_income"]
    jobs = {
        **{
            f"1,600 students, `{name}`": [*train, school, "--optimizer", name]
            for name in ("lbfgs", "newton", "batch", "minibatch", "sgd", "momentum", "adam")
        },
        "`practice`, on a new workbook": ["-m", "dslr", "practice"],
        "`learn`": ["-m", "dslr", "learn"],
    }
    for size, path in (("3,000", small_loans), ("30,000", loans)):
        call = f"import dslr; dslr.%s('{path}', 'loan_status')"
        columns = f"import dslr, pickle; data = pickle.load(open('{path}.pickle', 'rb'))"
        measure_command(sys.executable, "-c", AS_COLUMNS, path)
        own = {
            "`train`": [*train, path, *LOANS],
            "`train --holdout 0`": [*train, path, *LOANS, "--holdout", 0],
            "`dslr.train` on a path": ["-c", call % "train"],
            "`dslr.train` on columns": ["-c", f"{columns}; dslr.train(data, 'loan_status')"],
            "`train --group`": [*train, path, *LOANS, "--group", "person_age"],
            "`train` with three terms": [*train, path, *LOANS, *terms],
            "`compare`": ["-m", "dslr", "compare", path, *LOANS],
            "`dslr.compare`": ["-c", call % "compare"],
            "`coefficients`": ["-m", "dslr", "coefficients", path, *LOANS],
            "`dslr.coefficients`": ["-c", call % "coefficients"],
            "`play`": ["-m", "dslr", "play", path, *LOANS],
        }
        jobs.update({f"{size} loans, {name}": words for name, words in own.items()})
    jobs["20,000 x 10 in lists, `fit` and `predict`"] = ["-c", f"import dslr; {fit}"]
    jobs["4,000 x 1,024, `pairs`"] = ["-m", "dslr", *pairs]
    jobs["4,000 x 1,024, `describe`"] = ["-m", "dslr", "describe", "wide.csv"]
    for model in ("linear", "logistic"):
        jobs[f"4,000 x 1,024, {model}"] = [*train, *wide, "--model", model]
    print_header("job", "seconds", "peak MB")
    for name, words in jobs.items():
        if is_selected(name, args):
            [measurements] = measure_interleaved([[sys.executable, *words]], args.runs)
            seconds, memory = compute_medians(measurements)
            print_row(name, f"{seconds:.2f}", f"{memory:.0f}")


def benchmark_pass(args, dslr):
    sys.path.insert(0, str(ROOT))
    from dslr import read_csv, trace
    from dslr.maths.vectors import dot

    table = read_csv(args.data / "hogwarts" / "dataset_train.csv")
    traced = trace(table, l2=1.0, epochs=20)
    J = traced.objectives[0]
    point = traced.histories[0].end
    errors = J.loss(J.evaluate(point.theta).logits, J.y)[1]

    def compute_dot_products():
        [[dot(x, weights) for x in J.X.rows] for weights in J.split_weight_vectors(point.theta)]
        [[dot(column, e) for column in J.X.columns] for e in errors]

    times = [
        [
            timeit.timeit(f, number=5) / 5
            for f in (lambda: J.evaluate(point.theta), compute_dot_products)
        ]
        for _ in range(40)
    ]
    whole, dots = compute_medians(times)
    print(
        f"one pass {whole * 1e3:.1f} ms, its dot products {dots * 1e3:.1f} ms: {whole / dots:.2f}"
    )


def benchmark_serve(args, dslr):
    """Send the requests that the page sends. The first of each kind warms its worker."""
    sys.path.insert(0, str(ROOT))
    from dslr.course.grader.exercises import EXERCISES
    from dslr.course.grader.workbook import format_solution

    opener = build_opener(ProxyHandler({}))  # the server is on this computer

    def post_action(action, **parameters):
        with opener.open(url.replace("/?", f"/{action}?"), json.dumps(parameters).encode()) as body:
            return json.load(body)

    def run_example(source, action="run"):
        example = ["example 1", source, source.startswith("dslr ")]
        return post_action(action, session_id="", examples=[example])["output"]

    def save_solution(name, old="", new=""):
        source = format_solution(EXERCISES[name]).replace(old, new)
        post_action("save", name=name, source=source, base=post_action("read")["functions"][name])

    def check_exercise(expected_status, *replacement):
        save_solution("mean", *replacement)
        report = json.loads(run_example("dslr practice --json --exercise mean", "check"))
        assert report["exercises"][list(EXERCISES).index("mean")]["status"] == expected_status

    def print_latency(name, function, *arguments):
        times = timeit.repeat(lambda: function(*arguments), number=1, repeat=args.runs + 1)[1:]
        print_row(name, f"{median(times):.3f}", f"{max(times):.3f}")

    command = [*dslr, "learn", "--serve", "--port", "0"]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            run_example("dslr practice", "check")
            print_header("request", "median, s", "slowest, s")
            sigmoid = "from dslr.maths.activations import sigmoid\n[sigmoid(z) for z in range(6)]"
            print_latency("a Python example", run_example, sigmoid)
            trace = "dslr trace datasets/tiny.csv --target passed -o descent.svg"
            print_latency("`trace` on six rows, with its chart", run_example, trace)
            print_latency("a check, in a new workbook", check_exercise, "passed")
            for name in EXERCISES:
                save_solution(name)
            print_latency("a check, in a finished workbook", check_exercise, "passed")
            print_latency("the same, with a diagnosis", check_exercise, "failed", "/ len", "* len")
        finally:
            server.terminate()


def main():
    tables = {
        "peers": benchmark_peers,
        "growth": benchmark_growth,
        "others": benchmark_others,
        "pass": benchmark_pass,
        "serve": benchmark_serve,
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("table", choices=tables)
    parser.add_argument(
        "--data",
        type=lambda p: Path(p).resolve(),
        default=os.environ.get("DSLR_PUBLIC_DATA", "."),
        help="the public data",
    )
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1, help="for the invented data")
    parser.add_argument("--only", nargs="+", help="run just the jobs with this text in their names")
    parser.add_argument("--slow", action="store_true", help="also run the very slow jobs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        cache_bytecode(Path(directory, "bytecode"))
        tables[args.table](args, [sys.executable, "-m", "dslr"])
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
