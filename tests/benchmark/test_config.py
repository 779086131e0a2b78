import re
import tomllib

import pytest
from packaging.requirements import Requirement

from ccsvm._workflow.checks import check_study
from ccsvm._workflow.fingerprint import library_versions
from ccsvm._workflow.plan import load_study, plan_study
from ccsvm._workflow.resources import job_size
from ccsvm.errors import InputError
from ccsvm.paths import project_root, read_project_yaml

ROOT = project_root()
EXPERIMENTS = sorted(
    {path.name for path in (ROOT / "config").glob("*.yaml")} - {"catalog.yaml", "methods.yaml"}
)


def shipped(name):
    return load_study(read_project_yaml(f"config/{name}"))


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_shipped_experiments_are_valid_and_write_to_their_own_folder(name):
    if name in ("suite.yaml", "costs.yaml"):
        for package in ("catboost", "lightgbm"):
            pytest.importorskip(package, reason="it needs the extra `suite`")
    study = shipped(name)
    check_study(study)
    assert study.results == ("results" if name == "config.yaml" else f"results/{name[:-5]}")


def test_default_study_has_700_fits():
    study = load_study({})
    assert (
        sum(len(study.folds_in(job["dataset"], job["block"])) for job in study.training_jobs())
        == 700
    )


def test_modern_shares_no_source_with_development():
    held_out, development = (
        {dataset.source.family for dataset in shipped(name).datasets.values()}
        for name in ("modern.yaml", "modern_development.yaml")
    )
    assert held_out.isdisjoint(development)


def test_schema_and_defaults_have_the_same_keys():
    schema = read_project_yaml("workflow/schemas/config.schema.yaml")
    assert schema["properties"].keys() == read_project_yaml("config/config.yaml").keys()


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"repeat": 3}, "unknown key 'repeat' .did you mean 'repeats'"),
        ({"folds": 1}, "config.folds: 1 is less than"),
        ({"folds": 5.0}, "config.folds: 5.0 is not of type 'integer'"),
        ({"protocol": {"svm": {"gamma": -1}}}, "config.protocol.svm.gamma"),
        ({"protocol": {"svm": {"C": float("nan")}}}, "config.protocol.svm.C"),
        ({"protocol": {"scaling": "zscore"}}, "config.protocol.scaling"),
        ({"name": "../elsewhere"}, "config.name"),
        ({"name": "tables"}, "config.name: 'tables' is not allowed"),
        ({"datasets": ["pimma"]}, "unknown data set 'pimma' .did you mean 'pima'"),
        ({"datasets": ["pima", "pima"]}, "appears twice"),
        ({"datasets": [{"path": "absent.csv"}]}, "no file .*absent.csv"),
        ({"datasets": [{"name": "pima", "cost_fn": 0, "cost_fp": 1}]}, "cost_fn"),
        ({"datasets": [{"name": "pima", "cost_fn": 2}]}, "cost_fp"),
        ({"reference": "auto"}, "config.reference must be among the methods"),
        ({"metrics": {"auc": "sklearn.metrics.roc_auc_score"}}, "already a column"),
        ({"metrics": {"k": "sklearn.metrics.kappa"}}, "config.metrics.k"),
        ({"definitions": {"svm": {"objective": "sklearn.metrics.kappa"}}}, "method svm: cannot"),
        ({"methods": ["ccsvm"]}, "unknown method 'ccsvm' .did you mean 'ccs_svm'"),
        ({"definitions": {"mine": {"params": {}}}}, "definitions.mine needs an 'estimator'"),
        ({"definitions": {"svm": {"estimator": "absent.Model"}}}, "no module named 'absent'"),
        ({"definitions": {"svm": {"estimator": "sklearn.svm.SVX"}}}, "method svm: cannot import"),
        ({"definitions": {"svm": {"params": {"cost": 1}}}}, "method svm: .*'cost'"),
        ({"definitions": {"svm": {"grid": {"width": [1]}}}}, "method svm: .*'width'"),
        ({"datasets": ["glass-6"], "folds": 10}, r"positive class \(6\) has 9 rows"),
    ],
)
def test_a_wrong_setting_is_named(overrides, message):
    with pytest.raises(InputError, match=message):
        check_study(load_study(overrides))


def test_the_papers_constants_do_not_reach_a_users_file(tmp_path, claims, save, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = save(claims, "mine.csv")
    study = plan_study({"datasets": ["pima", {"path": str(path), "target": "fraud"}]})
    assert study.train_settings("pima", "svm", "0")["method"]["params"] == {"C": 10, "gamma": 1}
    assert study.train_settings("mine", "svm", "0")["method"]["params"] == {}
    assert str(tmp_path) not in str(study.aggregate_settings())


def test_files_get_distinct_safe_ids(tmp_path):
    (path := tmp_path / "data.csv").write_text("x,y\n")
    titles = ["数据", "資料", "../a b", "$(a b)", "a-b"]
    study = plan_study({"datasets": [{"path": str(path), "name": title} for title in titles]})
    assert [dataset.title for dataset in study.datasets.values()] == titles
    assert all(re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name) for name in study.datasets)


def test_shared_confidences_serve_only_the_kernel_and_rows_they_describe():
    for change in ({"params": {"gamma": 2}}, {"grid": {"C": [1]}}, {"scaling": "none"}):
        assert not load_study({"definitions": {"fsvm": change}}).methods["fsvm"].reads_confidence
    assert load_study({}).methods["fsvm"].reads_confidence


def test_resources_follow_size_method_and_attempt():
    study = load_study({"datasets": ["glass", "shuttle"]})
    small, large = (job_size(study, name, "0", "svm") for name in ("glass", "shuttle"))
    assert small.threads < large.threads
    assert small.mem_mb(1) < large.mem_mb(1) < large.mem_mb(2)
    assert small.seconds < large.seconds < 60 * large.minutes(1) < 60 * large.minutes(2)
    assert large.minutes(1) < job_size(study, "shuttle", "0", "ramoboost").minutes(1)
    assert (len(study.fold_blocks("glass")), len(study.fold_blocks("shuttle"))) == (1, 5)


def test_conda_pip_and_package_requirements_agree():
    def pins(name):
        return dict(re.findall(r"^([\w-]+)==(\S+)", (ROOT / "envs" / name).read_text(), re.M))

    runtime = pins("requirements.txt")
    assert runtime.items() <= pins("requirements-dev.txt").items()
    environment = (ROOT / "envs/ccsvm.yaml").read_text()
    conda = re.findall(r"- ([\w-]+?)(?:-base|-cpu)? ?=+(\S+)", environment)
    assert set(conda) <= runtime.items()
    assert library_versions().keys() - {"llvmlite"} <= dict(conda).keys()  # numba fixes llvmlite
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for requirement in map(Requirement, project["dependencies"]):
        assert runtime[requirement.name] in requirement.specifier
