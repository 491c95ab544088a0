"""The files that a study can be exported as."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from logitlab.export.predictions import predictions_csv, scored_csv
from logitlab.export.report import report_html, summary_html
from logitlab.export.script import script_zip
from logitlab.export.spreadsheet import sheet_csv
from logitlab.features.scoring.new_file import new_table
from logitlab.features.scoring.scored import new_values
from logitlab.kit.page_model import Download, PageModel, Records
from logitlab.kit.study import AnyStudy, Study
from logitlab.limits.jobs import job
from logitlab.text.lists import quoted
from logitlab.text.message import say


def report_download(study: AnyStudy) -> Download:
    return Download(
        label=say("Report (HTML)"),
        help=say(
            "A one-page summary and a full appendix, in one file that opens offline. The appendix"
            " shows some of your rows."
        ),
        file_name="report.html",
        build=partial(report_html, study),
    )


def summary_download(study: AnyStudy) -> Download:
    return Download(
        label=say("One-page summary (HTML)"),
        help=say("Only the report's first page. It contains none of your rows."),
        file_name="summary.html",
        build=partial(summary_html, study),
    )


def model_downloads(study: AnyStudy, fitted: PageModel[Any]) -> Iterator[Download]:
    if not study.data.has_rows:
        return
    if isinstance(study, Study) and not study.trained:
        yield Download(
            label=say("Python script (ZIP)"),
            help=say(
                "Refits and scores the model with {library}. The ZIP includes your rows, as"
                " prepared for the model.",
                library=fitted.library,
            ),
            file_name="model.zip",
            build=partial(script_zip, study, fitted),
        )
    yield Download(
        label=say("Predictions (CSV)"),
        help=say(
            "Predictions for the rows in use and any whose outcome is missing, with their"
            " identifiers. Scores computed on training rows are optimistic."
        ),
        file_name="predictions.csv",
        build=partial(predictions_csv, study, fitted.model),
    )
    if study.new_file and new_values(study) is not None:
        yield Download(
            label=say("The new file, scored (CSV)"),
            help=say("The rows of {file}, in its order.", file=quoted(study.new_file.file.name)),
            file_name="scored.csv",
            source=study.new_file.file.name,
            build=partial(scored_csv, study, fitted.model, new_table(study)),
        )
    if isinstance(study, Study):
        yield from fitted.downloads(study)


def content_of(download: Download) -> str | bytes:
    with job():
        built = download.build()
    return sheet_csv(built) if isinstance(built, Records) else built
