"""The current analysis as one HTML file that opens offline."""

from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from analysis import settings as S
from analysis.adjustments import adjustments
from analysis.common.columns import column_table, reading_summary
from analysis.linear.odds import odds_story, plain_terms
from analysis.models import linear_of, models_of, notes_of, warnings_of
from analysis.settings.kinds import Settings
from analysis.study import Study
from data.errors import DataError
from text.table import TextTable
from views.blocks import Block, Charts, Folded, Words
from views.common.parts import score_sentence
from views.markup import chart_json, chart_script, html_of, web_file
from views.tabs import VIEWS

# The open tab is added to these.
REPORTED = {
    "logistic": ("coefficients", "odds", "model", "evaluation"),
    "multiclass": ("surfaces", "coefficients", "evaluation"),
    "regularization": ("path", "model", "order", "evaluation"),
    "boosting": ("model", "tree", "importance", "evaluation"),
    "compare": ("surfaces", "curves", "disagreements"),
}


@dataclass(frozen=True)
class Part:
    html: Markup
    title: str = ""  # if it is folded
    chart: str = ""


def report_html(study: Study) -> str:
    page = study.page
    tabs = dict.fromkeys([*REPORTED[page.name], study.settings[page.tab]])
    sections = {"In short": _in_short(study)} | {page.tabs[tab]: _view(study, tab) for tab in tabs}
    sections["The data"] = [
        Words(reading_summary(study.table)),
        *(Words(note, "item") for note in notes_of(study)),
        column_table(study.table, study.settings),
    ]
    sections["Settings"] = [_settings_table(study)]
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    return templates.get_template("report.html.jinja").render(
        title=page.title,
        study=study,
        warnings=warnings_of(study),
        adjustments=[each.text for each in adjustments(study)],
        sections={title: list(map(_part, blocks)) for title, blocks in sections.items()},
        css=Markup(web_file("blocks.css")),
        scripts=[Markup(get_plotlyjs()), Markup(chart_script())],
    )


def _in_short(study: Study) -> list[Block]:
    """For a logistic model, the calculator's sentence and those of the clearest other terms."""
    models = models_of(study)
    blocks: list[Block] = []
    if study.page.name == "logistic" and (
        terms := plain_terms(study.data, model := linear_of(study))
    ):
        stories = [odds_story(study.data, model, study.settings)]
        others = [term for term in terms if term != stories[0].term][:2]
        stories += [odds_story(study.data, model, Settings({S.TERM.key: term})) for term in others]
        blocks += [Words(story.sentence, "lead") for story in stories if story.term]
        blocks.append(
            Words("These are patterns in the data, not proof of what causes what.", "small")
        )
    return blocks + [
        Words(f"{name}. {score_sentence(study, each)}") for name, each in models.items()
    ]


def _view(study: Study, tab: str) -> list[Block]:
    try:
        return VIEWS[study.page.name][tab](study)
    except DataError as error:
        return [Words(str(error), "warning")]


def _part(block: Block) -> Part:
    if isinstance(block, Charts):
        return Part(Markup(), chart=chart_json(block))
    if isinstance(block, Folded):
        return Part(Markup(html_of(block.blocks)), block.title)
    return Part(Markup(html_of([block])))


def _settings_table(study: Study) -> TextTable:
    settings = study.settings
    shown = [s for s in (*study.page.model, *S.PREPARING) if settings[s] not in (None, ())]
    return TextTable(
        ["Setting", "Value", "Meaning"], [[s.label, s.describe(settings[s]), s.help] for s in shown]
    )
