"""Tables about the study itself: its data, its fits and the paper's claims."""

from dataclasses import astuple

import pandas as pd

from ccsvm.reporting.findings import troubled_fits
from ccsvm.reporting.results import Results
from ccsvm.reporting.tables.performance import best_in_bold
from ccsvm.reporting.tables.table import Bold, Row, Table
from ccsvm.reporting.verdicts import RULES, Judgement


def datasets_table(results: Results) -> Table:
    columns = ["title", "positive_label", "rows", "features", "positives"]
    data = results.datasets.loc[results.clean_sets, columns]
    data["negatives"] = data["rows"] - data["positives"]
    data["class_ratio"] = data["negatives"] / data["positives"]
    return Table(
        "Data sets",
        "Features are counted before one-hot coding. The ratio is negatives per positive.",
        data.reset_index(),
        ["Data set", "Positive class", "Rows", "Features", "Positives", "Negatives", "Ratio"],
        [
            [title, label, *(f"{count:,}" for count in counts), f"{ratio:.1f}"]
            for title, label, *counts, ratio in data.itertuples(index=False)
        ],
        text_columns=2,
    )


def troubled_fits_table(results: Results) -> Table | None:
    data = troubled_fits(results)
    if data.empty:
        return None
    repeats, folds = results.split_counts
    return Table(
        "Fits that did not converge or predicted one class",
        f"Folds out of {repeats * folds}. They are included in every mean.",
        data,
        ["Data set", "Method", "Not converged", "One class"],
        [
            [results.titles[dataset], results.labels[method], *map(str, counts)]
            for dataset, method, *counts in data.itertuples(index=False)
        ],
        text_columns=2,
    )


def seconds_table(results: Results) -> Table | None:
    if not results.compares_time:
        return None
    means = results.means("seconds")
    return Table(
        "Seconds per fold",
        "Means, measured while other jobs of the workflow were running.",
        means.reset_index(names="dataset"),
        ["Data set", *results.labels.values()],
        [
            [results.titles[name], *best_in_bold(row.map("{:.2f}".format), -row)]
            for name, row in means.iterrows()
        ],
    )


def claims_table(judgements: list[Judgement]) -> Table | None:
    if not judgements:
        return None
    records = []
    rows: list[Row] = []
    for claim in judgements:
        rows.append([Bold(claim.number), Bold(claim.statement), "", Bold(claim.verdict)])
        for item in claim.evidence:
            test, numbers = item.test, astuple(item.estimate)[:3] if item.estimate else [None] * 3
            about = (claim.number, claim.statement, claim.verdict, item.description)
            records.append(
                (*about, test.experiment, test.deciding, *numbers, item.verdict, item.command)
            )
            rows.append(["", item.description + " *" * test.deciding, item.effect, item.verdict])
    columns = ["claim", "statement", "claim_verdict", "test", "experiment", "deciding"]
    columns += ["effect", "lower", "upper", "verdict", "command"]
    commands = dict.fromkeys(command for claim in judgements for command in claim.commands())
    return Table(
        "The paper's claims",
        f"A star marks a deciding test. {RULES}"
        + f" For what has not been run: {'; '.join(commands)}" * bool(commands),
        pd.DataFrame(records, columns=columns),
        ["", "Claim and tests", "Effect [95% interval]", "Verdict"],
        rows,
        text_columns=4,
        widths={1: 0.72},
    )
