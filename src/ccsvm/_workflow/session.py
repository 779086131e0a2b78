"""The start and the end of a study's run: the lock, the early checks and the ledger."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from ccsvm._workflow.console import show_results
from ccsvm._workflow.ledger import Ledger, remove_partial_files
from ccsvm._workflow.plan import Study
from ccsvm._workflow.workers import call_in_worker, prepare_workers
from ccsvm.errors import InputError
from ccsvm.locking import locked
from ccsvm.report.contents import CURVES_FILE

_FIRST_WORKERS = 2


def lock_folder(folder: Path, held: ExitStack) -> None:
    """One run at a time. Snakemake's own lock would stay after a kill."""
    try:
        held.enter_context(locked(folder / ".snakemake" / "ccsvm.lock", wait=False))
    except TimeoutError:
        raise InputError(
            f"another run is working in {folder}; wait for it, or use another folder"
        ) from None


class Session:
    """Made, under the folder's lock, when jobs are about to write `outputs`."""

    def __init__(self, study: Study, base: Path, outputs: list[Path]) -> None:
        self._study = study
        self._results = base / study.results
        self._inputs = [Path(f) for e in study.datasets.values() for f in e.files + e.tests]
        if not study.stored:
            prepare_workers(_FIRST_WORKERS)
            call_in_worker("ccsvm._workflow.checks.check_study", study)
        self._ledger = Ledger(self._results)
        self._ledger.claim(outputs, self._inputs)
        renews_results = self._results / "manifest.json" in outputs
        # A figure that is drawn only on request must not stay beside a report on newer results.
        self._renewed = (
            outputs if renews_results and self._results / "report.html" in outputs else []
        )
        if renews_results:
            # If this run stops short of new curves, a later drawing must not take the old ones.
            self._ledger.remove([CURVES_FILE], self._inputs)
        for folder in (self._results, base / "resources/downloads"):
            remove_partial_files(folder)

    def end(self) -> None:
        self._ledger.settle()

    def succeed(self, final_outputs: Iterable[Path]) -> None:
        self._ledger.remove_outdated(self._renewed or final_outputs, self._inputs)
        # Of several experiments the first sums up, since its claims draw on the others.
        show_results(self._results, with_summary=not self._study.lenders)
