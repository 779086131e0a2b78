import pytest

from ccsvm.cli import main


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--dri out", "no option --dri; did you mean --dir?"),
        ("--grup customer", "did you mean --group?"),
        ("--dro claim", "no option --dro;"),
        ("--folds 3", "did you mean --config folds=VALUE?"),
        ("--dryrn", "did you mean --dryrun?"),
        ("--zzz=1", "no option --zzz;"),
        ("-t fraud", "'fraud' is not expected after -t"),
        ("--jobs", "--jobs/-j: expected one argument"),
    ],
)
def test_a_mistyped_option_gets_one_line(
    arguments, message, capsys, monkeypatch, tmp_path, snakemake_options
):
    monkeypatch.chdir(tmp_path)
    assert main(["run", *arguments.split()]) != 0
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
