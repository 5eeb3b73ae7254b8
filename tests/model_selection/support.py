"""Invented tables with dependent rows. How each is generated shows the expected result."""

from datetime import date, timedelta
from itertools import accumulate
from random import Random

from dslr.model_selection.strategy import choose_splitters
from dslr.preprocessing.config import build_config
from dslr.preprocessing.dataset import build_dataset
from tests.support import Case

DATA = ["data.csv", "--target", "y"]


def make_visits(patient_count, visit_count, jitter=0.1, name="patient_id"):
    """Noise, with each patient's row repeated. The labels are independent of the features."""
    random = Random(1)
    rows = [[name, *(f"x{j}" for j in range(20)), "y"]]
    for patient in range(patient_count):
        xs = [random.gauss(0, 1) for _ in range(20)]
        for _ in range(visit_count):
            rows.append([f"p{patient}", *(random.gauss(x, jitter) for x in xs), "ab"[patient % 2]])
    return rows


def make_random_walks(date_format="%Y-%m-%d"):
    """Independent random walks, with one step a day for 300 days."""
    random = Random(2)
    days = [(date(2020, 1, 1) + timedelta(i)).strftime(date_format) for i in range(300)]
    columns = [accumulate(random.gauss(0, 1) for _ in days) for _ in range(4)]
    return [["date", "a", "b", "c", "y"], *zip(days, *columns)]


class SplitterCase(Case):
    def get_splitters(self, rows, **options):
        settings = build_config(**options)
        return choose_splitters(build_dataset(self.table(rows), "y", settings), settings)

    def get_splits(self, rows, **options):
        """Each splitter's kind and columns, joined by spaces."""
        splitters = self.get_splitters(rows, **options)
        return [" ".join([splitter.kind, *splitter.columns]) for splitter in splitters]
