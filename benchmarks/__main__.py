"""Time ccsvm beside its peers in one run, check that they agree, and print the ratios."""

import argparse
from functools import partial
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import gmean

from benchmarks import avx2, commands, library, study
from benchmarks.inputs import FRESH, TUNING
from benchmarks.timing import DISAGREES


def parts(kinds):
    """Each takes a seed."""
    return {
        "fits": partial(library.single_fits, kinds),
        "avx2": partial(avx2.single_fits, kinds),
        "ensembles": partial(library.searches_and_ensembles, kinds),
        "grids": partial(library.grids, kinds),
        "curves": library.curves,
        "start": library.start_up,
        "memory": library.memory,
        "runs": commands.runs,
        "study": study.study,
    }


def summarise(timings):
    for work, rows in timings.groupby("work", sort=False):
        first = rows.iloc[0]
        if len(rows) > 1:
            least = rows.loc[rows.ratio.idxmin()]
            measured = (
                f"{gmean(rows.ratio):.1f}x over {len(rows)} inputs, up to {rows.ratio.max():.0f}x; "
                f"least {least.ratio:.1f}x, on {least.input}"
            )
        else:
            peer = f" against {first.peer_seconds:.1f} s ({first.ratio:.1f}x)" if first.peer else ""
            measured = f"{first.seconds:.1f} s{peer}{'; ' + first.note if first.note else ''}"
        yield {"work": work, "against": " or ".join(rows.peer.unique()), "measured": measured}


def draw_scaling(timings, kinds, path):
    figure = Figure(figsize=(7, 2.8), layout="constrained")
    inputs = [f"{kinds.noisy.__name__} {rows:,} x 20, C 1" for rows in library.SCALING_ROWS]
    for axes, work in zip(figure.subplots(1, 2), ["fit", "decision_function"], strict=True):
        rows = timings[timings.work == work].set_index("input").loc[inputs]
        axes.loglog(
            library.SCALING_ROWS, rows.peer_seconds, "s--", c="#E69F00", label="faster peer"
        )
        axes.loglog(library.SCALING_ROWS, rows.seconds, "o-", c="#0072B2", label="WeightedSVC")
        axes.set(title=work, xlabel="training rows (20 features)", ylabel="seconds")
    axes.legend()
    figure.savefig(path, dpi=130)


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(parts(FRESH)), default=list(parts(FRESH)))
    parser.add_argument("--tuning", action="store_true", help="use the inputs that it was tuned on")
    parser.add_argument("--seed", type=int, default=1, help="of the splits and generated inputs")
    parser.add_argument("--plot", type=Path, help="where to draw time against rows")
    options = parser.parse_args()
    records, kinds = [], TUNING if options.tuning else FRESH
    for part in options.only:
        for timing in parts(kinds)[part](options.seed):
            records.append({**vars(timing), "ratio": timing.ratio})
            peer = f", {timing.ratio:.1f}x {timing.peer}" if timing.peer else ""
            print(
                f"{timing.work}: {timing.input}: {timing.seconds:.3g} s{peer} {timing.note}",
                flush=True,
            )
    timings = pd.DataFrame(records)
    print("", pd.DataFrame(summarise(timings)).to_markdown(index=False), sep="\n")
    if options.plot and "fits" in options.only:
        draw_scaling(timings, kinds, options.plot)
    if len(apart := timings[timings.note.str.endswith(DISAGREES)]):
        raise SystemExit(f"The results disagree:\n{apart[['work', 'input', 'note']]}")


if __name__ == "__main__":
    main()
