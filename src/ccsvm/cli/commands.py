"""The commands' arguments and help."""

from pathlib import Path

import click

from ccsvm.cli.options import EVERY_OPTION, GOAL_OPTIONS, TRAINING_OPTIONS, Settings, task_options
from ccsvm.data.options import COSTS

_PATH = click.Path(path_type=Path)
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_configfile = click.option(
    "--configfile",
    metavar="YAML|NAME",
    multiple=True,
    help="Start from this config, or from a shipped experiment such as tiny. Later ones amend it.",
)
_seed = click.option(
    "--seed", type=click.IntRange(0), help="Fixes every random choice. [default: 0]"
)


class _ForwardingCommand(click.Command):
    """Keeps the `--` that click would drop: it ends Snakemake's options and starts its targets."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" in args:
            args.insert(args.index("--"), "--")
        return super().parse_args(ctx, args)


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ccsvm")
@click.pass_context
def ccsvm(context: click.Context) -> None:
    """From a table with a rare class to the cheapest decision.

    Reads CSV, TSV, xlsx, ods, Parquet, SAS, Stata, ARFF, KEEL and LIBSVM.

    \b
    Examples:
      ccsvm inspect claims.csv --target fraud
      ccsvm run claims.csv --target fraud --cost-fn 20 --cost-fp 1
      ccsvm fit claims.csv --target fraud --model fraud.ccsvm
      ccsvm predict fraud.ccsvm new-claims.csv > decisions.csv
      ccsvm evaluate fraud.ccsvm settled-claims.csv
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


@ccsvm.command(cls=_ForwardingCommand, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, metavar="[FILE]... [SNAKEMAKE OPTION]... [-- TARGET...]")
@task_options(*EVERY_OPTION)
@click.option(
    "--methods",
    metavar="A,B",
    help="Methods to compare. [default: those that suit the FILE's size]",
)
@click.option(
    "--dir",
    "folder",
    type=_PATH,
    default=".",
    metavar="DIR",
    help="Work here, and write DIR/results. [default: .]",
)
@click.option("--cores", metavar="N", help="Cores to use. [default: all]")
@_configfile
@_seed
def run(
    arguments: tuple[str, ...],
    settings: Settings,
    methods: str | None,
    folder: Path,
    cores: str | None,
    configfile: tuple[str, ...],
    seed: int | None,
) -> None:
    """Compare methods by cross-validation, and write a report.

    Without a FILE, this is the paper's experiment on ten bundled data sets; `paper` is every
    experiment behind the findings. Other options go to Snakemake; put them after the files.

    \b
    Examples:
      ccsvm run
      ccsvm run paper
      ccsvm run claims.csv --target fraud --cost-fn 20 --cost-fp 1
      ccsvm run claims.csv --target fraud --cost-fn amount --cost-fp 15
      ccsvm run claims.csv --target fraud --time filed --max-flagged 5%
      ccsvm run visits.xlsx --target diagnosis --group patient --profile slurm
      ccsvm run claims.csv --target fraud -- figures
    """
    from ccsvm.cli.configs import read_config
    from ccsvm.cli.running import run_workflow

    run_workflow(arguments, settings, methods, folder, cores, read_config(configfile, seed))


@ccsvm.command()
@click.argument("file", type=_PATH)
@task_options(*TRAINING_OPTIONS)
@_json
def inspect(file: Path, settings: Settings, as_json: bool) -> None:
    """Show what is read from FILE and how each column is treated, or describe a model.

    \b
    Examples:
      ccsvm inspect claims.csv
      ccsvm inspect claims.csv --target fraud --json
      ccsvm inspect fraud.ccsvm
    """
    from ccsvm.files import is_model

    if is_model(file):
        from ccsvm.cli.describing import describe_model

        describe_model(file, as_json)
    else:
        from ccsvm.cli.configs import checked_options
        from ccsvm.cli.inspecting import inspect_file

        inspect_file(file, checked_options(settings), as_json)


@ccsvm.command()
@click.argument("file", type=_PATH)
@click.option("--model", type=_PATH, required=True, help="Where to save the model.")
@click.option(
    "--method",
    metavar="M",
    default="auto",
    show_default=True,
    help="Such as boosting, logistic, auto_svm or ccs_svm.",
)
@task_options(*TRAINING_OPTIONS)
@_configfile
@click.option("--config", "changes", metavar="KEY=VALUE", multiple=True, help="Set a config's key.")
@_seed
def fit(
    file: Path,
    model: Path,
    method: str,
    settings: Settings,
    configfile: tuple[str, ...],
    changes: tuple[str, ...],
    seed: int | None,
) -> None:
    """Train on all rows of FILE, and save the model with its threshold.

    \b
    Examples:
      ccsvm fit claims.csv --target fraud --model fraud.ccsvm
      ccsvm fit claims.csv --target fraud --model fraud.ccsvm \\
          --method ccs_svm --cost-fn 20 --cost-fp 1
    """
    from ccsvm.cli.configs import read_config
    from ccsvm.cli.fitting import fit_file

    fit_file(file, model, method, settings, read_config(configfile, seed, changes))


@ccsvm.command()
@click.argument("model", type=_PATH)
@click.argument("file", type=_PATH)
@click.option(
    "--reasons",
    type=click.IntRange(0, 100),
    default=0,
    metavar="N",
    help="Add the N columns that raised each score most, with their effects.",
)
@click.option("--keep", metavar="COL", multiple=True, help="Copy this column too; repeatable.")
@click.option(
    "--output", type=_PATH, help="Write this file, whole or not at all. [default: standard output]"
)
@task_options("encoding")
def predict(
    model: Path,
    file: Path,
    reasons: int,
    keep: tuple[str, ...],
    output: Path | None,
    settings: Settings,
) -> None:
    """Print a probability and a prediction for each row of FILE, as CSV.

    \b
    Examples:
      ccsvm predict fraud.ccsvm new-claims.csv > decisions.csv
      ccsvm predict fraud.ccsvm new.xlsx --keep claim_id --output decisions.csv
      ccsvm predict fraud.ccsvm new-claims.csv --reasons 3
    """
    from ccsvm.cli.predicting import predict_file

    predict_file(model, file, keep, output, settings.get("encoding"), reasons)


@ccsvm.command()
@click.argument("model", type=_PATH)
@click.argument("file", type=_PATH)
@click.option("--against", type=_PATH, metavar="OTHER", help="Compare with this model.")
@task_options("target", "group", "weight", "by", *COSTS, "encoding")
@_json
def evaluate(
    model: Path, file: Path, against: Path | None, settings: Settings, as_json: bool
) -> None:
    """Count and cost the decisions that MODEL makes on the labelled rows of FILE.

    The target, groups, weights and costs are those of training, unless they are given.

    \b
    Examples:
      ccsvm evaluate fraud.ccsvm settled-claims.csv
      ccsvm evaluate fraud.ccsvm settled-claims.csv --by region --json
      ccsvm evaluate fraud.ccsvm settled-claims.csv --against old.ccsvm
    """
    from ccsvm.cli.evaluating import evaluate_file

    evaluate_file([model, *filter(None, [against])], file, settings, as_json)


@ccsvm.command()
@click.argument("source", type=_PATH, metavar="MODEL")
@click.option("--model", type=_PATH, required=True, help="Where to save the new model.")
@task_options(*GOAL_OPTIONS)
@click.option("--reset", is_flag=True, help="Drop the old goal, in place of changing it.")
def adjust(source: Path, model: Path, settings: Settings, reset: bool) -> None:
    """Give MODEL other costs, limits or prevalence, without training it again.

    \b
    Examples:
      ccsvm adjust fraud.ccsvm --max-flagged 2% --model strict.ccsvm
      ccsvm adjust fraud.ccsvm --reset --min-recall 90% --model wide.ccsvm
    """
    from ccsvm.cli.fitting import adjust_file

    adjust_file(source, model, settings, reset)


@ccsvm.command()
@click.argument("file", type=_PATH)
@click.option(
    "--score",
    "scores",
    metavar="COL",
    multiple=True,
    help="A column that rises with the positive class; repeatable. [default: every numeric one]",
)
@task_options("target", "positive", "cost_fn", "cost_fp", "drop", "encoding")
@click.option("--figure", type=_PATH, help="Draw the curves to this .png, .pdf or .svg file.")
@_json
def curve(
    file: Path, scores: tuple[str, ...], settings: Settings, figure: Path | None, as_json: bool
) -> None:
    """Compare the cost curves of score columns from any model.

    \b
    Examples:
      ccsvm curve scores.csv --target fraud --figure curves.png
      ccsvm curve scores.csv --target fraud --score old --score new \\
          --cost-fn 20 --cost-fp 1
    """
    from ccsvm.cli.configs import checked_options
    from ccsvm.cli.curves import analyse_scores

    analyse_scores(file, scores, checked_options(settings), figure, as_json)
