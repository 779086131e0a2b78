"""Generated tables with known probabilities, each with a trait that can break a promise."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from ccsvm.data.dataset import DATE, TEXT, Dataset

NEW_ROWS = 6000


class World(NamedTuple):
    """Training rows, and new rows with the probability that each is positive."""

    training: Dataset
    new: pd.DataFrame
    truth: np.ndarray


def _numbers(random, rows, signal=1.5, level=-2.6):
    frame = pd.DataFrame(random.normal(size=(rows, 5))).add_prefix("x")
    return frame, level + signal * (0.8 * frame.x0 + 0.6 * np.sin(2 * frame.x1)).to_numpy()


def _world(random, frame, log_odds, **per_row):
    """The last rows are the new ones."""
    truth, rows = expit(log_odds), len(frame) - NEW_ROWS
    y = (random.random(rows) < truth[:rows]).astype(np.int8)
    given = {name: values[:rows] for name, values in per_row.items()}
    return World(Dataset(frame[:rows], y, **given), frame[rows:], truth[rows:])


def plain(random, rows=2400, **shape):
    return _world(random, *_numbers(random, rows + NEW_ROWS, **shape))


def few_positives(random):
    return plain(random, 250)


def ties(random):
    """The likeliest of three plans has 12% of the rows."""
    plan = random.choice(3, 1500 + NEW_ROWS, p=[0.12, 0.38, 0.5])
    frame = pd.DataFrame({"plan": pd.Categorical.from_codes(plan, ["a", "b", "c"])})
    return _world(random, frame, np.array([-0.2, -2.4, -3.2])[plan])


def many_values(random):
    """Six rows for each of 600 shops."""
    frame, log_odds = _numbers(random, 3600 + NEW_ROWS, signal=0.6)
    shop = random.integers(600, size=len(frame))
    frame = frame[["x0", "x1"]].assign(shop=pd.Categorical(shop.astype(str)))
    return _world(random, frame, log_odds + random.normal(size=600)[shop])


def copies(random):
    """Each case is listed on four dates."""
    cases, new, truth = plain(random, 600)
    rows = cases.take(np.tile(np.arange(600), 4))
    return World(Dataset(rows.features, rows.y, times=random.integers(700, size=2400)), new, truth)


def _people(random, count, visits):
    """Each has their own level of risk, and two columns that tell them from the others."""
    frame, log_odds = _numbers(random, count * visits + NEW_ROWS, level=-2.8)
    person = np.append(np.tile(np.arange(count), visits), count + np.arange(NEW_ROWS))
    frame[["x3", "x4"]] = random.normal(size=(person.max() + 1, 2))[person]
    return frame, log_odds + random.normal(size=person.max() + 1)[person], person


def groups(random):
    frame, log_odds, person = _people(random, 150, 8)
    return _world(random, frame, log_odds, groups=person)


def time(random):
    """Seven rows in ten share the first date."""
    frame, log_odds = _numbers(random, 2000 + NEW_ROWS)
    return _world(random, frame, log_odds, times=(np.arange(len(frame)) - 1400).clip(0))


def panel(random):
    """The same 250 people in each of 12 months."""
    frame, log_odds, person = _people(random, 250, 12)
    return _world(random, frame, log_odds, groups=person, times=np.arange(len(frame)) // 250)


def weights(random):
    """One negative in ten is kept, and weighs ten."""
    rows, new, truth = plain(random)
    rows = rows.take(np.flatnonzero(rows.y | (random.random(len(rows)) < 0.1)))
    return World(Dataset(rows.features, rows.y, weights=np.where(rows.y, 1.0, 10.0)), new, truth)


def text(random):
    """A note of eight words in 300, of which 30 bear on the risk, and the date of each row."""
    frame, log_odds = _numbers(random, 2000 + NEW_ROWS, signal=0.5, level=-2.9)
    said, moments = random.integers(300, size=(len(frame), 8)), random.random(len(frame)) * 1e8
    words = np.array(["".join(random.choice(list("abcdefghiklmnoprstu"), 6)) for _ in range(300)])
    frame = frame[["x0"]].assign(note=pd.Categorical(map(" ".join, words[said])), day=moments)
    log_odds = log_odds + random.normal(size=300)[said].sum(axis=1, where=said < 30) * 1.5
    world = _world(random, frame, log_odds)
    return world._replace(training=replace(world.training, kinds={"note": TEXT, "day": DATE}))


def noise(random):
    """Of a size that varies, from 25 positives to 300."""
    return plain(random, int(random.choice([220, 900, 2600])), signal=0.0, level=-2.05)


TABLES = {
    make.__name__.replace("_", " "): make
    for make in (
        plain,
        few_positives,
        ties,
        many_values,
        copies,
        groups,
        time,
        panel,
        weights,
        text,
        noise,
    )
}
