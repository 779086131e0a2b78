"""The benchmark reaches into internals, so a change to them must not break it unseen."""

from benchmarks import library
from benchmarks.inputs import amounts, generated
from benchmarks.timing import DISAGREES


def test_the_library_agrees_with_its_peers_on_a_small_input(monkeypatch):
    small = generated(amounts, 200, 10, 1, seed=0)
    monkeypatch.setattr(library, "_ensemble_cases", lambda *_: [small])
    monkeypatch.setattr(library, "timed", lambda call: (1.0, call()))
    parts = (library.searches_and_ensembles, library.grids)
    timings = [timing for part in parts for timing in part(None, 0)]
    assert len(timings) == 5
    assert not [timing for timing in timings if timing.note.endswith(DISAGREES)]
