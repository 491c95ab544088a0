"""The Data page."""

from logitlab.features.setup import columns_tab, reading_tab, table_one_tab
from logitlab.kit.page import Page, Tab
from logitlab.text.message import say

DATASET = Page[columns_tab.Inspection](
    name="dataset",
    label=say("Data"),
    title=say("Your data"),
    sample="penguins",
    subject=columns_tab.Inspection,
    classes="as read",
    tabs={
        "columns": Tab(
            label=say("Columns"),
            view=columns_tab.columns,
            actions=columns_tab.column_actions,
            acts_early=True,
        ),
        "table1": Tab(label=say("Table 1"), view=table_one_tab.table_one_view),
        "preview": Tab(label=say("Preview"), view=reading_tab.preview),
        "reading": Tab(
            label=say("Reading"),
            view=reading_tab.reading,
            controls=reading_tab.reading_tab_controls,
        ),
    },
)
