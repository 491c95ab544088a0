"""The current analysis as one HTML file that opens offline."""

from collections.abc import Callable, Iterator
from typing import Any

from markupsafe import Markup

from logitlab.errors import DataError
from logitlab.export.first_page import first_page
from logitlab.features.evaluation.scores_view import score_sentence
from logitlab.features.pin.pin_view import draw_ghosts
from logitlab.features.pin.summary_view import PIN_HEADING, pin_summary
from logitlab.features.setup.adjustments_view import in_force
from logitlab.features.setup.columns_tab import plain_column_table
from logitlab.features.setup.notes_view import notes_of, study_summary
from logitlab.features.setup.offers_view import offers_of, with_flags
from logitlab.features.setup.reading_tab import reading_summary
from logitlab.features.setup.table_one_tab import table_one
from logitlab.kit.blocks import Block, Words, for_offline
from logitlab.kit.controls import Offer
from logitlab.kit.html.markup import document, html_of
from logitlab.kit.page import Page, models_of, warnings_of
from logitlab.kit.pin import is_pinned, pinned_study
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import AnyStudy, Study
from logitlab.text.message import NOTHING, Message, say, say_count, verbatim
from logitlab.text.table import TextTable


def report_html(study: AnyStudy, worded: Callable[[Offer], Message] = with_flags) -> str:
    page = study.page
    models = models_of(study)
    warnings = _cautions(study, worded)
    pointer = say_count(
        "Before relying on this, read the warning at the start of the appendix.",
        "Before relying on this, read the {count} warnings at the start of the appendix.",
        len(warnings),
    )
    first = first_page(study, models, pointer if warnings else NOTHING)
    return document(
        "export/report",
        title=first.title,
        first=first,
        appendix=say("Appendix: {page}", page=page.title),
        header=filter(None, [study_summary(study), in_force(page, study)]),
        warnings=warnings,
        sections=[(title, Markup(html_of(blocks))) for title, blocks in _sections(page, study)],
        footer=say("Made with Logit Lab."),
    )


def summary_html(study: AnyStudy) -> str:
    """The report's first page alone. It has no scripts, and nothing of any single row."""
    count = len(_cautions(study, with_flags))
    pointer = say_count(
        "Before relying on this, read the warning in the full report.",
        "Before relying on this, read the {count} warnings in the full report.",
        count,
    )
    first = first_page(study, models_of(study), pointer if count else NOTHING)
    return document("export/summary", title=first.title, first=first)


def _cautions(study: AnyStudy, worded: Callable[[Offer], Message]) -> list[Message]:
    cautions = models_of(study)[0].cautions(study) if isinstance(study, Study) else ()
    return [*offers_of(study, worded), *warnings_of(study), *cautions]


def _sections(page: Page[Any], study: AnyStudy) -> Iterator[tuple[Message, list[Block]]]:
    if isinstance(study, Study):
        scores = (
            verbatim(
                "{model}. {scores}", model=each.title, scores=score_sentence(study, each.model)
            )
            for each in models_of(study)
        )
        yield say("In short"), [*page.findings(study), *map(Words, scores)]
    if is_pinned(study):
        sentence, details = pin_summary(pinned_study(study, {}), study)
        yield PIN_HEADING, [Words(sentence), *details]
    places = {name: tab.place_in_report for name, tab in page.tabs.items() if tab.place_in_report}
    for name in dict.fromkeys([*sorted(places, key=places.__getitem__), study.settings[page.tab]]):
        yield page.tabs[name].label, _view(name, study)
    if isinstance(study, Study):
        yield say("Table 1: the predictors by outcome"), [table_one(study)]
    if study.data.has_rows:
        notes = [Words(note, "item") for note in notes_of(study)]
        columns = plain_column_table(study.table, study.settings)
        yield say("The data"), [Words(reading_summary(study.table)), *notes, columns]
    yield say("Settings"), [_settings_table(page, study.settings)]


def _view(tab: str, study: AnyStudy) -> list[Block]:
    try:
        blocks = for_offline(study.page.tabs[tab].view(study))
        draw_ghosts(study, tab, blocks)
        return blocks
    except DataError as error:
        return [Words(error.message, "warning")]


def _settings_table(page: Page[Any], settings: Settings) -> TextTable:
    of_model = [each for each in page.model_settings if each not in page.preparing]
    rows = [
        [each.label, each.describe(settings[each]), each.help]
        for each in (*of_model, *page.preparing)
        if settings[each] not in (None, ())
    ]
    return TextTable([say("Setting"), say("Value"), say("Meaning")], rows)
