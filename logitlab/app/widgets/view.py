"""Drawing a view's blocks, through one small component that updates them in place."""

from functools import partial
from typing import Any

from logitlab.app import browser
from logitlab.app.presenting import shown_parts
from logitlab.app.server import live
from logitlab.app.server.static_files import PLOTLY_ADDRESS
from logitlab.app.session import choose, choose_if_possible, component_value, current_session
from logitlab.app.widgets.drawing import view_component
from logitlab.app.widgets.state import drawn
from logitlab.features.surface.controls_view import gesture_changes
from logitlab.kit.blocks import Click
from logitlab.kit.setting_types import Changes
from logitlab.text.escaping import named_after
from logitlab.text.message import say
from logitlab.visit.column_edits import ColumnEdits
from logitlab.visit.scene import Scene, Shown
from logitlab.visit.visit import Visit


def draw_view(scene: Scene) -> None:
    session, file = current_session(), scene.study.name if scene.study else ""
    edits = session.part(ColumnEdits)
    for part, shown in shown_parts(session, scene).items():
        players = (each.player for each in shown.charts if each.player)
        drawn().settings.update({player.setting: player.current for player in players})
        data = {
            "part": part,
            "view": f"{_view_name(scene)} {session.language}",  # a chart keeps its buttons' words
            "html": shown.html,
            "edits": browser.state().edits,
            "file_name": named_after(file, scene.page.name, scene.settings[scene.page.tab]),
            **live.mover("point", partial(_gesture_changes, session.visit)),
            "columns": {"applied": edits.applied, "refusal": str(edits.refusal)},
            "plotly": PLOTLY_ADDRESS,
            "failure": str(say("The chart library could not be loaded; reload the page.")),
        }
        view_component(key=part, data=data, on_event_change=partial(_on_event, part, shown))


def _view_name(scene: Scene) -> str:
    """A name that stays the same for as long as the charts can be updated in place."""
    page, tab = scene.page, scene.settings[scene.page.tab]
    return f"{page.title.template} {tab} {page.tabs[tab].open_part(scene.settings)}"


def _gesture_changes(visit: Visit, gesture: dict[str, Any]) -> Changes:
    """What a click or a drag changes in the present data, which may differ from what was drawn."""
    study = visit.page and visit.scene_on(visit.page, visit.data).study
    return gesture_changes(study, gesture) if study else {}


def _on_event(part: str, shown: Shown) -> None:
    event, all_charts = component_value(part, "event"), shown.charts
    if not event:
        return
    live.acknowledge_move(int(event["stamp"]))
    if event["name"] == "columns":
        session = current_session()
        session.part(ColumnEdits).apply(session.visit, event["value"])
        return
    if event["name"] == "pick":
        for table in shown.tables:
            choose(table.on_pick(max(1, int(event["value"]))))
        return
    if event["chart"] >= len(all_charts):
        return
    charts, value = all_charts[event["chart"]], event["value"]
    if event["name"] == "edit" and value:
        choose_if_possible(partial(_gesture_changes, current_session().visit, value))
    elif event["name"] == "click" and charts.on_click:
        choose(charts.on_click(Click(float(value["x"]), float(value["y"]), value["item"])))
    elif event["name"] == "frame" and charts.player and value in charts.player.values:
        choose({charts.player.setting: value})
