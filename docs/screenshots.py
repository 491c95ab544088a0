"""Remakes the README's screenshot and the home page's pictures: `make pictures`."""

import base64

from playwright.sync_api import sync_playwright

from tests.browser.driving import ROOT, Visitor, app_server, launch
from views.examples import EXAMPLES

SHOWN_CHART = {"diverging": 1, "odds": 1}  # by default, the first
# A card is too small for legends and titles. The tree keeps its own proportions.
THUMBNAIL = """plot => {
    const fixed = !plot.layout.xaxis.visible && plot.layout.xaxis.visible !== undefined;
    const bare = axis => ({...axis, title: {text: ""}, showticklabels: false, ticks: ""});
    const height = fixed ? plot.layout.height : 230, width = Math.round(height * 1.75);
    const spare = fixed ? (width - plot.layout.width) / 2 : 0;
    const [low, high] = plot.layout.xaxis.range;
    const layout = {
        ...plot.layout, title: {text: ""}, showlegend: false, paper_bgcolor: "white", width, height,
        margin: fixed ? plot.layout.margin : {l: 4, r: 4, t: 4, b: 4},
        xaxis: {...bare(plot.layout.xaxis), range: [low - spare, high + spare]},
        yaxis: bare(plot.layout.yaxis),
    };
    const data = plot.data.map(trace => ({...trace, showscale: false}));
    return Plotly.toImage({data, layout}, {format: "png", width, height, scale: 560 / width});
}"""


def main() -> None:
    with app_server() as (address, _), sync_playwright() as playwright:
        visitor = Visitor(launch(playwright), address, 1400, 860)
        for example in EXAMPLES:
            visitor.open(
                f"{example.page}?{example.query}" + "&walk=residuals" * (example.name == "dosage")
            )
            plot = visitor.page.locator(".js-plotly-plot").nth(SHOWN_CHART.get(example.name, 0))
            picture = base64.b64decode(plot.evaluate(THUMBNAIL).partition(",")[2])
            (ROOT / "ui" / "pictures" / f"{example.name}.png").write_bytes(picture)
        visitor.open("boosting?data=penguins&target=sex&tab=tree&gamma=2")
        visitor.page.screenshot(path=ROOT / "docs" / "screenshot.png")


if __name__ == "__main__":
    main()
