"""The files that a study can be exported as."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from analysis import settings as S
from analysis.scoring.reading import new_table
from analysis.scoring.training import new_values
from analysis.study import Study
from analysis.workload import on_the_clock
from sharing.predictions import predictions_csv
from sharing.report import report_html
from sharing.scored import scored_csv
from sharing.script import script_for
from sharing.spreadsheet import sheet_csv, table_csv
from text.lists import quoted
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
    if not study.data.has_rows:
        return
    if fitted.can_be_refitted and not study.data.edited_rows:
        yield from _script_downloads(study, fitted)
    yield Download(
        label=say("Predictions (CSV)"),
        help=say("The rows in use and any that have no target, with their identifiers."),
        file_name="predictions.csv",
        build=partial(predictions_csv, study, fitted.model),
    )
    if study.new_file and new_values(study) is not None:
        yield Download(
            label=say("The new file, scored (CSV)"),
            help=say("The rows of {file}, in its order.", file=quoted(study.new_file.file.name)),
            file_name="scored.csv",
            build=partial(scored_csv, study, fitted.model, new_table(study)),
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
            "Refits the model from your file, without Logit Lab, and says if its result differs. It"
            " can score a new file."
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
    with on_the_clock():
        built = download.build()
    return sheet_csv(built) if isinstance(built, Records) else built
