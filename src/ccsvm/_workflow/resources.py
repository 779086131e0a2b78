"""What a job asks of a scheduler, from the size of its data and the effort of its method."""

import math
from dataclasses import dataclass

from ccsvm._workflow.plan import Study

_PROCESS_MB = 1200  # a worker that compiles the solver, under three Snakemake processes
_KERNEL_CACHE_MB = 1500
_FEATURE_COPIES = 12
_START_MINUTES = 1
# Seconds of one plain fit per pair of rows, at 20 features, with a margin for slow nodes.
_SECONDS_PER_PAIR = 4e-9
_SECONDS_PER_FIT = 0.03
_LINEAR_FROM = 2_000
_ROWS_PER_THREAD = 10_000
_MOST_THREADS = 4


@dataclass(frozen=True)
class JobSize:
    rows: int
    features: int
    fits: float
    growth: str = "square"

    @property
    def threads(self) -> int:
        return min(_MOST_THREADS, max(1, self.rows // _ROWS_PER_THREAD))

    @property
    def seconds(self) -> float:
        pairs = self.rows * (self.rows if self.growth == "square" else min(self.rows, _LINEAR_FROM))
        return self.fits * (
            _SECONDS_PER_FIT + _SECONDS_PER_PAIR * pairs * max(1, self.features / 20)
        )

    def mem_mb(self, attempt: int) -> int:
        features = _FEATURE_COPIES * 8e-6 * self.rows * self.features
        kernel = min(_KERNEL_CACHE_MB, 12e-6 * self.rows**2)
        return math.ceil(_PROCESS_MB + features + kernel) * _growth(attempt)

    def minutes(self, attempt: int) -> int:
        return math.ceil(_START_MINUTES + self.seconds / 60) * _growth(attempt)


def job_size(study: Study, dataset: str, block: str, method: str | None = None) -> JobSize:
    """A job on one block of folds; without a method it costs as much as a plain fit."""
    fits: float = len(study.folds_in(dataset, block))
    growth = "linear" if study.datasets[dataset].files else "square"  # a file has no confidences
    if method is not None:
        spec = study.methods[method]
        search = (spec.trials or math.prod(map(len, spec.grid.values()))) * spec.grid_folds
        inner = search if spec.grid else study.protocol(dataset)["threshold_folds"]
        fits, growth = fits * spec.effort * (1 + inner), spec.growth
    return JobSize(study.training_rows(dataset), study.shapes[dataset][1], fits, growth)


def aggregate_mem_mb(study: Study, attempt: int) -> int:
    outline = study.outline
    predictions = outline.rows * len(outline.methods) * outline.config["repeats"]
    return math.ceil(_PROCESS_MB + 2e-4 * predictions) * _growth(attempt)


def _growth(attempt: int) -> int:
    return 2 ** (attempt - 1)
