"""Opening an XGBoost model, closing it, asking for one that is not here; and pinning a model."""

import streamlit as st

from logitlab.app.server.uploads import file_input, uploader_key
from logitlab.app.session import current_session
from logitlab.app.text import caption, literal, warn
from logitlab.app.widgets.controls import draw_controls
from logitlab.app.widgets.state import drawn
from logitlab.catalog import trained_form_of
from logitlab.features.compare.page import COMPARE
from logitlab.features.pin.pin_view import UNPIN, pin_buttons
from logitlab.kit.files import File
from logitlab.kit.page import HOW_IT_WORKS
from logitlab.limits.jobs import job
from logitlab.text.lists import quoted
from logitlab.text.message import say, sentences
from logitlab.visit import uploading
from logitlab.visit.scene import Scene
from logitlab.visit.visit import Visit

PRIVACY = say(
    'A classifier that XGBoost saved with model.save_model("model.json"), or a pipeline from'
    " logitlab.save_pipeline. It is held in the server's memory, and is not stored or shared unless"
    " you say so."
)


def model_panel(visit: Visit, scene: Scene) -> None:
    """Draws the fold for a trained model, which opens by itself while a file is wanted."""
    if not trained_form_of(visit.page):
        return
    models, model = visit.models, scene.model
    if model is None and scene.page.tabs[scene.settings[scene.page.tab]].group == HOW_IT_WORKS:
        return  # their controls need the room
    label = say("Open your own XGBoost model")
    if model and model.file:
        label = say("Model: {name}", name=model.name)
    # Once a model is pinned, the next step is to open another.
    is_wanted = any(each and each.file is None for each in (model, scene.pinned))
    is_wanted |= model is not None and model is scene.pinned
    key = f"model_fold{models.offered}-{is_wanted}"  # a new key undoes the user's own folding
    with st.container(key="model_panel"), st.expander(literal(label), is_wanted, key=key):
        _uploader(visit)
        caption(PRIVACY)
        if model:
            action = say("Close the model") if model.file else say("Train a model here instead")
            if model.file and scene.pinned and scene.pinned is not model:
                action = say("Close both models")
            st.button(literal(action), on_click=uploading.close_model, args=(visit,))
        elif held := models.held:
            back = say("Back to {file}", file=quoted(held.name, 30))
            st.button(literal(back), on_click=models.show_held)


def _uploader(visit: Visit) -> None:
    """Draws an uploader that empties at once, so that it never shows a file that was refused."""
    key = uploader_key(f"model-file{visit.models.offered}")
    if upload := file_input(say("The model's file"), key):
        with job(held=current_session().held):
            uploading.open_model(visit, File(upload.name, upload.getvalue()))
        st.rerun()


def draw_pin_buttons(scene: Scene) -> None:
    buttons = pin_buttons(scene.study, scene.settings[scene.page.tab]) if scene.study else {}
    if scene.pinned and scene.pinned.file is None:
        buttons = {"unpin": UNPIN}
    if not buttons:
        return
    with st.container(horizontal=True, gap="xsmall", key="pin"):
        if scene.model is None:
            draw_controls(buttons.values())
            return
        for action, button in buttons.items():
            drawn().help[button.label] = button.help
            arguments = (current_session().visit, action, button.changes)
            st.button(literal(button.label), on_click=uploading.change_pinned_model, args=arguments)


def model_notices(visit: Visit, scene: Scene) -> None:
    shown = visit.models.shown
    if scene.model and scene.model.file is None:
        request = say(
            "Open the model's file under “Open your own XGBoost model”, and this view's settings"
            " will be applied to it."
        )
        warn(sentences(scene.model.why_absent, request))
    elif scene.pinned and scene.pinned.file is None:
        request = say(
            "The pinned model's file is not here. Open it as you did this one, or unpin it."
        )
        warn(sentences(request, scene.pinned.failure))
    elif scene.page is COMPARE and shown and shown.file:
        caption(
            say(
                "Both models here are fitted to this data; {file} is on the XGBoost page only.",
                file=quoted(shown.name),
            )
        )
    warn(scene.caution)
