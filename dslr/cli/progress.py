"""Training feedback: a progress line for a terminal, and the cost curve of a run that diverged."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from dslr.cli.console import format_written_paths, print_status
from dslr.errors import DslrError
from dslr.files import write_files
from dslr.learn.optimizers.minimize import History
from dslr.models.fitting import DivergenceError

INITIAL_DELAY_SECONDS = 1.0
UPDATE_INTERVAL_SECONDS = 0.1


class ProgressLine:
    """A training callback that prints the epoch and the cost, after an initial delay."""

    def __init__(self) -> None:
        self.fit_count = 0
        self.next_update_time = monotonic() + INITIAL_DELAY_SECONDS

    def __call__(self, history: History) -> None:
        if history.epoch == 0:
            self.fit_count += 1
        self.show(f"fit {self.fit_count}, epoch {history.epoch}: cost {history.end.cost:.6f}")

    def show(self, text: str) -> None:
        """Replace the progress line with `text`, if an update is due."""
        if monotonic() >= self.next_update_time and sys.stderr and sys.stderr.isatty():
            self.next_update_time = monotonic() + UPDATE_INTERVAL_SECONDS
            print_status(text)


@contextmanager
def plot_on_divergence(path: str | None) -> Iterator[None]:
    """On a DivergenceError, write the cost curve to `path` before reporting the error."""
    try:
        yield
    except DivergenceError as error:
        if path is None or path == "-":
            raise
        from dslr.charts.loss_curves import make_divergence_chart

        write_files({path: make_divergence_chart(error.history).svg})
        raise DslrError(f"{error}. {format_written_paths(path)}, which shows it") from None
