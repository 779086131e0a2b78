"""All that uses more of Snakemake and its Slurm plugin than they document."""

from operator import attrgetter

from ccsvm.errors import InputError

TESTED = ("snakemake>=9.27,<9.28", "snakemake-executor-plugin-slurm>=2.8,<2.9")


def require(owner: object, names: str) -> None:
    """Check these attributes before use, since setting one that is gone would fail silently."""
    for name in names.split():
        try:
            attrgetter(name)(owner)
        except AttributeError:
            raise untested(name) from None


def untested(name: str) -> InputError:
    return InputError(
        f"ccsvm relies on `{name}`, which this Snakemake or its plugin lacks; "
        f"run: pip install {' '.join(map(repr, TESTED))}"
    )
