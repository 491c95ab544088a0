"""Opening an XGBoost model, closing it, asking for one that is not here; and pinning a model."""

import streamlit as st

from logitlab.app.server.uploads import file_input, uploader_key
from logitlab.app.session import current_session
from logitlab.app.text import caption, literal, warn
from logitlab.app.widgets.controls import draw_controls
from logitlab.catalog import trained_form_of
from logitlab.features.compare.page import COMPARE
from logitlab.features.pin.pin_view import pin_buttons
from logitlab.kit.files import File
from logitlab.kit.page import HOW_IT_WORKS
from logitlab.kit.study import AnyStudy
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
    """Draws the fold for a trained model, which opens by itself if the model's file is missing."""
    if not trained_form_of(visit.page):
        return
    models, model = visit.models, scene.model
    if model is None and scene.page.tabs[scene.settings[scene.page.tab]].group == HOW_IT_WORKS:
        return  # their controls need the room
    label = say("Open your own XGBoost model")
    if model and model.file:
        label = say("Model: {name}", name=model.name)
    is_missing = model is not None and model.file is None
    key = f"model_fold{models.offered}-{is_missing}"  # a new key undoes the user's own folding
    with st.container(key="model_panel"), st.expander(literal(label), is_missing, key=key):
        _uploader(visit)
        caption(PRIVACY)
        if model:
            action = say("Close the model") if model.file else say("Train a model here instead")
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


def draw_pin_buttons(study: AnyStudy, tab: str) -> None:
    if buttons := pin_buttons(study, tab):
        with st.container(horizontal=True, gap="xsmall", key="pin"):
            draw_controls(buttons)


def model_notices(visit: Visit, scene: Scene) -> None:
    shown = visit.models.shown
    if scene.model and scene.model.file is None:
        request = say(
            "Open the model's file under “Open your own XGBoost model”, and this view's settings"
            " will be applied to it."
        )
        warn(sentences(scene.model.why_absent, request))
    elif scene.page is COMPARE and shown and shown.file:
        caption(
            say(
                "Both models here are fitted to this data; {file} is on the XGBoost page only.",
                file=quoted(shown.name),
            )
        )
    warn(scene.caution)
