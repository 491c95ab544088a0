"""The Data page."""

from text.message import say
from views.dataset import reading, tabs
from views.declaring import Page, Tab

DATASET = Page[tabs.Inspection](
    name="dataset",
    label=say("Data"),
    title=say("Your data"),
    sample="penguins",
    subject=tabs.Inspection,
    classes="as read",
    tabs={
        "columns": Tab(
            label=say("Columns"),
            view=tabs.columns,
            actions=tabs.column_actions,
        ),
        "preview": Tab(label=say("Preview"), view=reading.preview),
        "reading": Tab(
            label=say("Reading"), view=reading.reading, controls=reading.reading_tab_controls
        ),
    },
)
