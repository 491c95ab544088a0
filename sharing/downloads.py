"""The files that a study can be exported as."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from analysis import settings as S
from analysis.study import Study
from sharing.report import report_html
from sharing.script import script_for
from sharing.spreadsheet import predictions_csv, sheet_csv, table_csv
from text.message import Message, say
from views.fitted import Download, Fitted, Records


def report_download(study: Study) -> Download:
    return Download(
        label=say("Report (HTML)"),
        help=say(
            "One plain page, and an appendix, in a file that opens offline. The appendix shows some"
            " of your rows."
        ),
        file_name=f"{study.page}-report.html",
        build=partial(report_html, study),
    )


def model_downloads(study: Study, fitted: Fitted[Any]) -> Iterator[Download]:
    if not study.data.edited_rows:
        yield from _script_downloads(study, fitted)
    yield Download(
        label=say("Predictions (CSV)"),
        help=say("The probabilities of every row in use, by its row number."),
        file_name="predictions.csv",
        build=partial(predictions_csv, study, fitted.model),
    )
    yield from fitted.downloads(study)


def script_caveat(study: Study, fitted: Fitted[Any]) -> Message:
    if study.data.edited_rows:
        return say("There is no script while rows are edited, because a script reads the file.")
    return fitted.script_caveat


def _script_downloads(study: Study, fitted: Fitted[Any]) -> Iterator[Download]:
    yield Download(
        label=say("Python script"),
        help=say(
            "Refits the model from your file, without Logit Lab, and says if its result differs."
        ),
        file_name="model.py",
        build=partial(script_for, study, fitted),
    )
    if study.settings[S.DATA] != S.FILE or study.table.placement is None:
        yield Download(
            label=say("The data, for the script (CSV)"),
            help=say("Put it beside the script."),
            file_name=study.name,
            build=partial(table_csv, study.table),
        )


def content_of(download: Download) -> str | bytes:
    built = download.build()
    return sheet_csv(built) if isinstance(built, Records) else built
