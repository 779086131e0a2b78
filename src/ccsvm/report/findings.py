"""What a whole experiment shows, and what went wrong in it, in sentences."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ccsvm.report.comparisons import ranks
from ccsvm.report.results import Results
from ccsvm.report.wording import p_text
from ccsvm.telling import listed

_TROUBLES = {
    "not_converged": "did not converge",
    "constant": "predicted one class for every test row",
    "goal_not_met": "could not meet the goal on their training rows",
}


def rankings(results: Results) -> list[str]:
    """Which method ranks first across data sets, and whether that is more than chance."""
    sentences = []
    for metric in results.tested_metrics if len(results.datasets) > 1 else ():
        comparison = ranks(results, metric)
        if comparison.test is None:
            continue
        mean_ranks, p_value = comparison.mean_ranks, p_text(comparison.p_value)
        leaders = mean_ranks.index[np.isclose(mean_ranks, mean_ranks.min())]
        near = {m for clique in comparison.cliques() if leaders[0] in clique for m in clique}
        beaten = [results.labels[m] for m in mean_ranks.index if m not in {*near, *leaders}]
        sentences.append(
            f"By {results.measured[metric].label}, the best mean rank over "
            f"{len(comparison.scores)} {results.sources_noun} goes to "
            f"{listed(results.labels[m] for m in leaders)}: "
            f"{mean_ranks.min():.2f} among {len(mean_ranks)} methods ({comparison.test} test, "
            f"p {p_value if p_value.startswith('<') else '= ' + p_value}). "
            f"Significantly behind: {', '.join(beaten) or 'none'}."
        )
    return sentences


def troubled_fits(fits: pd.DataFrame) -> pd.DataFrame:
    """How many folds had each trouble, for the data sets and methods that had any."""
    flags = (~fits["converged"], fits["constant"], ~fits["goal_met"])
    counts = pd.concat(flags, axis=1, keys=_TROUBLES).groupby(level=[0, 1], sort=False).sum()
    return counts[counts.any(axis=1)].reset_index()


def cautions(results: Results, datasets: Sequence[str], methods: Sequence[str]) -> list[str]:
    """The troubles and notes of these methods' fits on these data sets."""
    index = results.fits.index
    fits = results.fits[index.isin(datasets, "dataset") & index.isin(methods, "method")]
    troubled, sentences = troubled_fits(fits), []
    for column, what in _TROUBLES.items():
        by_method = troubled.groupby("method", sort=False)[column].sum()
        counts = ", ".join(f"{n} of {results.labels[m]}" for m, n in by_method.items() if n)
        if counts:
            sentences.append(f"{by_method.sum()} of {len(fits)} fits {what}: {counts}.")
    alike = defaultdict(list)  # one note may differ from fold to fold in its numbers
    for (_, method, *_), notes in fits["notes"].items():
        for note in notes:
            alike[method, re.sub(r"[\d.,]+", "", note)].append(note)
    return sentences + [
        f"{results.labels[method]}, in {len(notes)} of {len(fits) // len(methods)} fits: "
        f"{notes[0].rstrip('.')}."
        for (method, _), notes in alike.items()
    ]


def data_notes(results: Results, datasets: Sequence[str]) -> list[str]:
    """What the reader should know about these data sets, naming them if there are several."""
    sets, named = results.datasets.loc[list(datasets)], len(datasets) > 1
    titles = defaultdict(list)
    for title, notes in zip(sets["title"], sets["notes"], strict=True):
        for note in notes:
            titles[note].append(title)
    sentences = [f"{listed(names)}: {note}" if named else note for note, names in titles.items()]
    copies = sets.loc[sets["noise"] == "none", "duplicated_across_folds"]
    counts = ", ".join(f"{n:,} in {results.titles[name]}" for name, n in copies.items() if n)
    if counts:
        sentences.append(f"Rows with a copy in another fold can flatter the scores: {counts}.")
    return sentences


def experiment_notes(results: Results) -> list[str]:
    """On every data set but the user's files, whose notes stand beside their decisions."""
    others = [name for name in results.titles if name not in results.own_sets]
    notes = cautions(results, others, results.trained.methods) + data_notes(results, others)
    if results.stored_methods:
        version = results.manifest["stored"]["versions"]["ccsvm"]
        notes.append(
            f"The stored methods were trained by ccsvm {version} on the same rows and folds, but "
            "timed on another machine. Their scores are not kept, so they have no ROC curves, no "
            "bands, and none of your own metrics."
        )
    return notes
