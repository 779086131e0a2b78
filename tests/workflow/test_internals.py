"""The use of what Snakemake does not document."""

import re
import tomllib

import pytest

from ccsvm._workflow.internals import TESTED
from ccsvm.paths import project_root

INTERNAL = re.compile(
    r"\bworkflow\.(?!basedir|snakefile|source_path|rst)\w|(from|import) snakemake(?!\.utils)"
)


def test_internals_are_used_in_one_package():
    root = project_root()
    files = [*root.glob("src/**/*.py"), *root.glob("workflow/rules/*"), root / "paper.smk"]
    users = {file.parent for file in files if INTERNAL.search(file.read_text("utf-8"))}
    assert users == {root / "src/ccsvm/_workflow/internals"}


def test_only_the_tested_versions_are_allowed():
    project = tomllib.loads((project_root() / "pyproject.toml").read_text())["project"]
    assert set(TESTED) <= {line.replace("[reports]", "") for line in project["dependencies"]}


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        ("snakemake.scheduling.job_scheduler:JobScheduler", "_schedule_reevalutation"),
        ("snakemake.modules:WorkflowModifier", "is_main_snakefile"),
    ],
)
def test_one_that_is_gone_is_named_in_one_line(owner, name, empty):
    (empty.path / "Snakefile").write_text(
        f"import pkgutil\ndel pkgutil.resolve_name({owner!r}).{name}\n"
        f"include: {str(project_root() / 'Snakefile')!r}\n"
    )
    empty.root = empty.path
    line = empty.run(succeeds=False).splitlines()[-1]
    assert line.startswith("Error: ccsvm relies on") and name in line and TESTED[0] in line
    assert not empty.results.exists()
