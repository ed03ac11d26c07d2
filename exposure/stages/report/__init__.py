"""report: sets the scores beside the support, and writes report/index.html, summary.json, figures and tables.

Each file in `sections/` loads, measures and words one section, and that package says how to add one. The files here
hold what the sections share.
"""

import json

from exposure.own_files import OwnFiles
from exposure.progress import say
from exposure.stages.report.assembly import Report
from exposure.stages.report.context import load_context
from exposure.stages.report.page import render_page
from exposure.stages.report.sections import parts_of
from exposure.stages.report.tables import escaped
from exposure.stages.verify import write_exposures
from exposure.store.study import Study
from exposure.store.tables import Store


def run(study: Study) -> None:
    context = load_context(study)
    for model in context.models if len(context.measures) else ():
        write_exposures(study, model.name, model.measures)

    report = Report(context)
    summary = report.summary()
    # A model whose answers look broken is kept in summary.json and the CSV files, and left out of all that is shown.
    shown_tables, plots = report.tables(context.sound_models), report.plots()
    page = render_page(context, report, summary, shown_tables, plots)

    files = {
        "summary.json": json.dumps(summary, indent=1, ensure_ascii=False, allow_nan=False).encode(),
        "index.html": page.encode(),
        "method.tex": f"{escaped(summary['method'])}\n".encode(),
        **{f"tables/{table.name}.csv": table.as_csv() for table in report.tables(context.models)},
        **{f"tables/{table.name}.tex": table.as_latex() for table in shown_tables},
        **{f"figures/{plot.name}.{kind}": content for plot in plots for kind, content in plot.files.items()},
        **report.extra_files(),
    }
    report_folder(study.store).write(files)
    report.print()
    say(f"report: {study.store.path('report')}/index.html, with summary.json, figures and tables beside it")


def report_folder(store: Store) -> OwnFiles:
    return OwnFiles(store.path("report"))


def file_names() -> list[str]:
    """Every file that a report may write. The sections declare the names, so this reads no study."""
    return [
        *("summary.json", "index.html", "method.tex"),
        *(f"tables/{part.name}.{kind}" for part in parts_of("table") for kind in ("csv", "tex")),
        *(f"figures/{part.name}.{kind}" for part in parts_of("plot") for kind in ("pdf", "svg", "csv")),
        *(part.name for part in parts_of("extra_file")),
    ]
