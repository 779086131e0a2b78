"""Do promises hold on new rows? Run `python -m benchmarks.promises [SEEDS]`.

Every kind of table is crossed with every goal and method. The command prints a row for each kind
of table, and fails if any cell of a table and a goal is off by more than its sampling error.
"""

import sys
import warnings
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import stats

from benchmarks.promise_tables import TABLES
from ccsvm import limit_threads
from ccsvm.benchmark.config import resolve_config
from ccsvm.benchmark.protocol import make_decider
from ccsvm.costs import Costs
from ccsvm.decision.goal import Goal
from ccsvm.decision.promise import promise_of
from ccsvm.learners.methods import load_methods

METHODS = ("auto", "auto_svm", "boosting", "logistic", "ccs_svm")
BUDGET, RECALL, PRECISION, PREVALENCE = 0.05, 0.8, 0.3, 0.04
# Each goal, what a miss costs, and the figure that is promised.
GOALS = {
    "none": (Goal(), None, "gmean"),
    "budget": (Goal(max_flagged=BUDGET), None, "recall"),
    "recall floor": (Goal(min_recall=RECALL), None, "recall"),
    "precision floor": (Goal(min_precision=PRECISION), None, "recall"),
    "costs": (Goal(), 8.0, "savings"),
    "costs and budget": (Goal(max_flagged=BUDGET), 8.0, "savings"),
    "row costs": (Goal(), "row", "savings"),
    "prevalence": (Goal(prevalence=PREVALENCE), 20.0, "savings"),
}
MOST_BIAS, LEAST_COVERAGE = 0.03, 0.9
_AMOUNTS_PER_ROW = 10  # so that their heavy tail leaves the truth sharp


def amounts(random, count):
    return random.lognormal(1, 1.5, count)


def on_new_rows(decider, probability, truth, miss, random):
    """What the rule is expected to do, by the true probabilities. Written apart from ccsvm's."""
    goal, rule = decider.goal, decider.decision_.rule
    flagged = rule(probability)
    if miss == "row":
        probability, truth = np.tile([probability, truth], _AMOUNTS_PER_ROW)
        miss = amounts(random, len(truth))
        flagged = rule(probability, Costs(miss, 1.0))
    share = goal.prevalence or truth.mean()
    positive, negative = share * truth / truth.sum(), (1 - share) * (1 - truth) / (1 - truth).sum()
    caught, alarms = positive @ flagged, negative @ flagged
    found = {
        "flagged_share": caught + alarms,
        "recall": caught / share,
        "caught": caught,
        "gmean": np.sqrt(caught / share * abs(1 - alarms / (1 - share))),
    }
    if miss is not None:
        cost, none = alarms + (positive * miss) @ ~flagged, (positive * miss).sum()
        most = goal.max_flagged or 1
        baseline = min(none, most * (1 - share) + (1 - most) * none)
        found |= {"cost_per_row": cost, "savings": 1 - cost / baseline}
    return found


def trial(table, method, seed):
    """A record for each goal."""
    random, records, fitted = np.random.default_rng([seed, *table.encode()]), [], {}
    world, protocol = TABLES[table](random), resolve_config({})["file_protocol"]
    for name, (goal, miss, figure) in GOALS.items():
        cost = amounts(random, len(world.training)) if miss == "row" else miss
        with warnings.catch_warnings(action="ignore"), limit_threads(1):
            if miss not in fitted:  # limits have no part in fitting the method
                data = replace(world.training, costs=miss and Costs(cost, 1.0))
                decider = make_decider(load_methods()[method], protocol, goal, seed).fit(data)
                fitted[miss] = decider, decider.decision_(world.new).score
            decider, scores = fitted[miss]
            decider.aim(goal)
            promise = promise_of(decider.held_out_, decider.choice_, decider.goal_)
        probability = decider.decision_.calibration(scores)
        real = on_new_rows(decider, probability, world.truth, miss, random)
        ends = promise["intervals"]
        covered = [ends[k][0] - 1e-9 <= real[k] <= ends[k][1] + 1e-9 for k in real if k in ends]
        records.append(
            {"table": table, "goal": name, "method": method, "seed": seed, **real}
            | {"bias": promise[figure] - real[figure], "promised": promise[figure]}
            | {"covered": float(np.mean(covered)), "tie": decider.choice_.tied_share > 0}
            | {"unmet": bool(decider.choice_.unmet), "chance": promise["could_be_chance"]}
        )
    return records


def simulate(tables, methods, seeds, jobs=1):
    cells = product(range(seeds), tables, methods)
    trials = Parallel(jobs)(delayed(trial)(table, method, seed) for seed, table, method in cells)
    return pd.DataFrame([record for records in trials for record in records])


def faults(runs):
    """The cells in which a mean's 95% interval lies outside its range."""
    for (table, goal), cell in runs.groupby(["table", "goal"], sort=False):
        ranges = {"bias": (cell.bias, -MOST_BIAS, MOST_BIAS)}
        ranges["coverage"] = cell.covered, LEAST_COVERAGE, 1
        if "budget" in goal:
            # A budget is not a duty: costs, or ties that the promise names, can leave it unspent.
            least = 0 if "costs" in goal or cell.tie.mean() > 0.5 else 0.8
            ranges["share of the budget"] = cell.flagged_share / BUDGET, least, 1.1
        if goal == "recall floor":
            ranges["recall"] = cell.recall, RECALL, 1
        if goal == "precision floor":
            spare = (cell.caught - PRECISION * cell.flagged_share).where(~cell.unmet, 0)
            ranges["catches beyond the floor"] = spare, 0, 1
        for name, (values, least, most) in ranges.items():
            means = values.groupby(cell.seed).mean()  # methods share a seed's rows
            error = stats.t.ppf(0.975, len(means) - 1) * means.sem()
            if not least - error <= means.mean() <= most + error:
                yield f"{table}, {goal}: {name} is {means.mean():.3f} ± {means.sem():.3f}"


def summary(runs, by):
    def row(cells):
        goals = dict(list(cells.groupby("goal")))
        bias, covered = (cells.groupby("goal")[name].mean() for name in ("bias", "covered"))
        met = goals["precision floor"].query("not unmet")
        is_met = 2 * len(met) > len(goals["precision floor"])
        return {
            "flagged, of 5%": f"{goals['budget'].flagged_share.mean():.1%}",
            "recall, of 80%": f"{goals['recall floor'].recall.mean():.1%}",
            "precision, of 30%": f"{met.caught.sum() / met.flagged_share.sum():.1%}"
            if is_met
            else "refused",
            "promised less real": f"{100 * bias.min():+.1f} to {100 * bias.max():+.1f}",
            "least coverage": f"{covered.min():.0%}",
            "could be chance": f"{goals['none'].chance.mean():.0%}",
        }

    rows = [{by: name, **row(cells)} for name, cells in runs.groupby(by, sort=False)]
    return pd.DataFrame(rows).to_markdown(index=False, disable_numparse=True)


def main(seeds=10):
    runs = simulate(TABLES, METHODS, seeds, jobs=-1)
    print(summary(runs, "table"), summary(runs, "method"), sep="\n\n")
    sys.exit("\n".join(faults(runs)) or None)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
