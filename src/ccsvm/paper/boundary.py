"""The three fits behind the paper's figure 1, kept apart so that redrawing it fits nothing."""

from pathlib import Path

import numpy as np
import pandas as pd

from ccsvm import ConfidenceCostSVC, CostSensitiveSVC, WeightedSVC
from ccsvm.files import atomic_path


def fit_boundary_example(destination: str | Path) -> None:
    """Store each model's scores on a grid, and the training points with their confidences."""
    rng = np.random.default_rng(0)
    strays = [[0.14, 0.22], [0.27, 0.1], [0.1, 0.52]]  # positives far inside the other class
    X = np.vstack([rng.normal(0.4, 0.13, (160, 2)), rng.normal(0.66, 0.09, (17, 2)), strays])
    y = np.repeat([0, 1], [160, 20])
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 101)] * 2), axis=-1).reshape(-1, 2)
    ccs_svm = ConfidenceCostSVC(C=10, gamma=1, random_state=0)
    models = {
        "svm": WeightedSVC(C=10, gamma=1),
        "cs_svm": CostSensitiveSVC(C=10, gamma=1),
        "ccs_svm": ccs_svm,
    }
    scores = {name: model.fit(X, y).decision_function(grid) for name, model in models.items()}
    points = pd.DataFrame(X, columns=["x1", "x2"]).assign(y=y, confidence=ccs_svm.confidence_)
    surface = pd.DataFrame(grid, columns=["x1", "x2"]).assign(**scores)
    with atomic_path(destination) as path:
        pd.concat([points, surface]).to_parquet(path, index=False, write_page_checksum=True)
