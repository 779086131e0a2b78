"""The commands' arguments and help."""

from pathlib import Path

import click

from ccsvm.cli.options import TaskOptions, task_options

_PATH = click.Path(path_type=Path)
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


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

    Reads CSV, TSV, xlsx, Parquet, ARFF, KEEL and LIBSVM.

    \b
    Examples:
      ccsvm inspect claims.csv --target fraud
      ccsvm run claims.csv --target fraud --cost-fn 20 --cost-fp 1
      ccsvm fit claims.csv --target fraud --model fraud.ccsvm
      ccsvm predict fraud.ccsvm new-claims.csv > decisions.csv
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


@ccsvm.command(cls=_ForwardingCommand, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, metavar="[FILE]... [SNAKEMAKE OPTION]... [-- TARGET...]")
@task_options()
@click.option(
    "--methods",
    metavar="A,B",
    help="Methods to compare. [default: the paper's seven, and auto_svm for a FILE]",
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
@click.option(
    "--configfile",
    metavar="YAML|NAME",
    help="Start from this config, or from a shipped experiment such as tiny.",
)
def run(
    arguments: tuple[str, ...],
    options: TaskOptions,
    methods: str | None,
    folder: Path,
    cores: str | None,
    configfile: str | None,
) -> None:
    """Compare methods by cross-validation, and write a report.

    Without a FILE, this is the paper's experiment on ten bundled data sets. Other options go to
    Snakemake; put them after the files.

    \b
    Examples:
      ccsvm run
      ccsvm run claims.csv --target fraud --cost-fn 20 --cost-fp 1
      ccsvm run claims.csv --target fraud --cost-fn amount --cost-fp 15
      ccsvm run visits.xlsx --target diagnosis --group patient --profile slurm
      ccsvm run claims.csv --target fraud -- figures
    """
    from ccsvm.cli.running import run_workflow

    run_workflow(arguments, options, methods, folder, cores, configfile)


@ccsvm.command()
@click.argument("file", type=_PATH)
@task_options()
@_json
def inspect(file: Path, options: TaskOptions, as_json: bool) -> None:
    """Show what is read from FILE, and how each column is treated.

    \b
    Examples:
      ccsvm inspect claims.csv
      ccsvm inspect claims.csv --target fraud --json
    """
    from ccsvm.cli.inspecting import inspect_file

    inspect_file(file, options, as_json)


@ccsvm.command()
@click.argument("file", type=_PATH)
@click.option("--model", type=_PATH, required=True, help="Where to save the model.")
@click.option(
    "--method",
    metavar="M",
    default="auto_svm",
    show_default=True,
    help="Such as ccs_svm, cs_svm, fsvm, smote or svm.",
)
@task_options()
def fit(file: Path, model: Path, method: str, options: TaskOptions) -> None:
    """Train on all rows of FILE, and save the model with its threshold.

    \b
    Examples:
      ccsvm fit claims.csv --target fraud --model fraud.ccsvm
      ccsvm fit claims.csv --target fraud --model fraud.ccsvm \\
          --method ccs_svm --cost-fn 20 --cost-fp 1
    """
    from ccsvm.cli.fitting import fit_file

    fit_file(file, model, method, options)


@ccsvm.command()
@click.argument("model", type=_PATH)
@click.argument("file", type=_PATH)
@click.option("--keep", metavar="COL", multiple=True, help="Copy this column too; repeatable.")
@click.option(
    "--output", type=_PATH, help="Write this file, whole or not at all. [default: standard output]"
)
def predict(model: Path, file: Path, keep: tuple[str, ...], output: Path | None) -> None:
    """Print a score and a prediction for each row of FILE, as CSV.

    \b
    Examples:
      ccsvm predict fraud.ccsvm new-claims.csv > decisions.csv
      ccsvm predict fraud.ccsvm new.xlsx --keep claim_id --output decisions.csv
    """
    from ccsvm.cli.predicting import predict_file

    predict_file(model, file, keep, output)


@ccsvm.command()
@click.argument("file", type=_PATH)
@click.option(
    "--score",
    "scores",
    metavar="COL",
    multiple=True,
    help="A column that rises with the positive class; repeatable. [default: every numeric one]",
)
@task_options(grouped=False)
@click.option("--figure", type=_PATH, help="Draw the curves to this .png, .pdf or .svg file.")
@_json
def curve(
    file: Path, scores: tuple[str, ...], options: TaskOptions, figure: Path | None, as_json: bool
) -> None:
    """Compare the cost curves of score columns from any model.

    \b
    Examples:
      ccsvm curve scores.csv --target fraud --figure curves.png
      ccsvm curve scores.csv --target fraud --score old --score new \\
          --cost-fn 20 --cost-fp 1
    """
    from ccsvm.cli.curves import analyse_scores

    analyse_scores(file, scores, options, figure, as_json)
