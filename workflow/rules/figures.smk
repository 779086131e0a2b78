FIGURES = f"{RESULTS}/figures"
SET_FIGURE = f"{FIGURES}/{{kind}}/{{dataset}}.{{to}}"
BOUNDARY_EXAMPLE = f"{WORK}/boundary_example.parquet"


rule figures:
    """Draw every figure from the stored results."""
    input:
        expand(
            SET_FIGURE,
            kind=contents.SET_FIGURES,
            dataset=study.clean_datasets,
            to=contents.FIGURE_FORMATS,
        ),
        f"{FIGURES}/overview",


rule fit_boundary_example:
    """Three small fits for the paper's figure 1."""
    output:
        BOUNDARY_EXAMPLE,
    log:
        f"{LOGS}/fit_boundary_example.log",
    localrule: True
    params:
        code=source_hash("reporting/boundary.py"),
    run:
        run_job("ccsvm.reporting.boundary.fit_boundary_example", log, {}, 1, destination=output[0])


rule draw_set_figures:
    """All methods on one data set, for each data set."""
    input:
        **rules.aggregate.output,
        curves=CURVES,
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
            for dataset in study.clean_datasets
        ],
        expand(SET_FIGURE, kind=contents.SET_FIGURES, dataset=study.clean_datasets, to="pdf"),
    log:
        f"{LOGS}/draw_set_figures.log",
    params:
        code=source_hash("reporting/figures"),
        captions=contents.CAPTIONS,
    run:
        run_job(
            "ccsvm.reporting.figures.draw_set_figures",
            log,
            {},
            1,
            folder=Path(input.manifest).parent,
        )


rule draw_overview:
    """The figures that span data sets; which of them apply depends on the results."""
    input:
        **rules.aggregate.output,
        curves=CURVES,
        boundary=[] if OF_OWN_FILES else BOUNDARY_EXAMPLE,
    output:
        report(
            directory(f"{FIGURES}/overview"),
            patterns=["{name}.png"],
            caption="../report/overview.rst",
            category="Figures",
            labels={"figure": "{name}"},
        ),
    log:
        f"{LOGS}/draw_overview.log",
    params:
        code=source_hash("reporting/figures"),
        captions=contents.CAPTIONS,
    run:
        run_job(
            "ccsvm.reporting.figures.draw_overview",
            log,
            {},
            1,
            folder=Path(input.manifest).parent,
            boundary_example=input.boundary or None,
        )
