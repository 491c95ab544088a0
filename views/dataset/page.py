"""The Data page."""

from text.message import say
from views.dataset import tabs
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
        "preview": Tab(label=say("Preview"), view=tabs.preview),
        "reading": Tab(label=say("Reading"), view=tabs.reading, controls=tabs.reading_tab_controls),
    },
)
