FIGURES = f"{RESULTS}/figures"
SET_FIGURE = f"{FIGURES}/{{kind}}/{{dataset}}.{{to}}"
OVERVIEW = f"{FIGURES}/overview"
BOUNDARY_EXAMPLE = f"{WORK}/boundary_example.parquet"
DECISION_FIGURES = [f"{FIGURES}/decision"] if OUTLINE.has_own_files else []
EXPLAINS_PAPER = paper.CCS in OUTLINE.methods and not OUTLINE.has_own_files
STYLE_FILE = [path for path in [OUTLINE.config["figures"].get("style", "")] if Path(path).is_file()]
CAPTIONS = contents.CAPTIONS | contents.DECISION_CAPTIONS | paper.CAPTIONS


rule figures:
    """Draw every figure from the stored results."""
    input:
        expand(
            SET_FIGURE,
            kind=contents.SET_FIGURES,
            dataset=OUTLINE.clean_datasets,
            to=contents.FIGURE_FORMATS,
        ),
        OVERVIEW,
        DECISION_FIGURES,


rule fit_boundary_example:
    """Three small fits for the paper's figure 1."""
    output:
        BOUNDARY_EXAMPLE,
    log:
        f"{LOGS}/fit_boundary_example.log",
    localrule: True
    params:
        code=source_hash("paper/boundary.py"),
    run:
        run_job("ccsvm.paper.boundary.fit_boundary_example", log, {}, 1, destination=output[0])


rule draw_set_figures:
    """All methods on one data set, for each data set."""
    input:
        **SHOWN_FILES,
        curves=CURVES,
        style=STYLE_FILE,
    output:
        [
            report(
                SET_FIGURE.format(kind=kind, dataset=dataset, to="png"),
                caption=f"../report/{kind}.rst",
                category="Figures by data set",
                subcategory=dataset,
                labels={"figure": kind},
            )
            for kind in contents.SET_FIGURES
            for dataset in OUTLINE.clean_datasets
        ],
        expand(SET_FIGURE, kind=contents.SET_FIGURES, dataset=OUTLINE.clean_datasets, to="pdf"),
    log:
        f"{LOGS}/draw_set_figures.log",
    group:
        "report"
    params:
        code=source_hash("report/figures"),
        captions=CAPTIONS,
    run:
        run_job(
            "ccsvm.report.figures.draw_set_figures",
            log,
            {},
            1,
            folder=Path(input.manifest).parent,
        )


rule draw_decisions:
    """For each of the user's files, the figures behind the choice of a method."""
    input:
        **SHOWN_FILES,
        curves=CURVES,
        style=STYLE_FILE,
    output:
        report(
            directory(f"{FIGURES}/decision"),
            patterns=["{dataset}/{name}.png"],
            caption="../report/overview.rst",
            category="Figures by data set",
            subcategory="{dataset}",
            labels={"figure": "{name}"},
        ),
    log:
        f"{LOGS}/draw_decisions.log",
    group:
        "report"
    resources:
        mem_mb=lambda wildcards, attempt: aggregate_mem_mb(study, attempt),
    params:
        code=source_hash("report/figures"),
        captions=CAPTIONS,
    run:
        run_job(
            "ccsvm.report.figures.draw_decisions",
            log,
            {},
            1,
            folder=Path(input.manifest).parent,
        )


rule draw_overview:
    """The figures that span data sets; which of them apply depends on the results."""
    input:
        **SHOWN_FILES,
        curves=CURVES,
        style=STYLE_FILE,
        boundary=BOUNDARY_EXAMPLE if EXPLAINS_PAPER else [],
    output:
        report(
            directory(OVERVIEW),
            patterns=["{name}.png"],
            caption="../report/overview.rst",
            category="Figures",
            labels={"figure": "{name}"},
        ),
    log:
        f"{LOGS}/draw_overview.log",
    group:
        "report"
    params:
        code=source_hash("benchmark/overview.py"),
        captions=CAPTIONS,
    run:
        run_job(
            "ccsvm.benchmark.overview.draw_overview",
            log,
            {},
            1,
            folder=Path(input.manifest).parent,
            boundary_example=input.boundary or None,
        )
