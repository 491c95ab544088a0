"""Remakes the manual's pictures and the home page's: `make pictures`.

`python -m docs.screenshots NAME…` remakes only some: `first-steps`, `dragging`, or a picture of
the home page by its name.
"""

import base64
import io
import sys
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from logitlab.features.lessons.page import EXAMPLES
from tests.browser.driving import ROOT, Visitor, app_server, launch

PICTURES = ROOT / "docs" / "pictures"
SHOWN_CHART = {"diverging": 1, "odds": 1}  # by default, the first
MORE_QUERY = {"dosage": "&walk=residuals"}
ADDRESSES = {
    **{each.name: f"{each.page}?{each.query}{MORE_QUERY.get(each.name, '')}" for each in EXAMPLES},
    "lesson-logistic": "learn?lesson=logistic&stop=4",
    "lesson-boosting": "learn?lesson=boosting&stop=9",
}
# A card is too small for legends and titles. The tree keeps its own proportions.
THUMBNAIL = """plot => {
    const fixed = !plot.layout.xaxis.visible && plot.layout.xaxis.visible !== undefined;
    const bare = axis => ({...axis, title: {text: ""}, showticklabels: false, ticks: ""});
    const height = fixed ? plot.layout.height : 230, width = Math.round(height * 1.75);
    const [low, high] = plot.layout.xaxis.range;
    const spare = fixed ? (high - low) * (width / plot.layout.width - 1) / 2 : 0;
    const layout = {
        ...plot.layout, title: {text: ""}, showlegend: false, paper_bgcolor: "white", width, height,
        margin: {l: 4, r: 4, t: 4, b: 4},
        annotations: fixed ? [] : plot.layout.annotations,
        xaxis: {...bare(plot.layout.xaxis), range: [low - spare, high + spare]},
        yaxis: bare(plot.layout.yaxis),
    };
    const data = plot.data.map(trace => ({...trace, showscale: false}));
    return Plotly.toImage({data, layout}, {format: "png", width, height, scale: 560 / width});
}"""
# A whole tree is legible on a lesson's card only with one large line in each box.
TREE_THUMBNAIL = """plot => {
    const frames = plot.data.find(trace => trace.customdata);
    // Each box grows upwards over its “yes” or “no”, to meet its branch.
    const boxes = {...frames, base: frames.base.map(y => y - 16), y: frames.y.map(y => y + 16)};
    const labels = plot.data.find(trace => trace.mode === "text");
    const titles = {
        type: "scatter", mode: "text", textfont: {size: 27, color: "#22262f"},
        text: labels.text.filter(text => text.startsWith("<b>")),
        x: boxes.x, y: boxes.base.map((top, box) => top + boxes.y[box] / 2),
    };
    const sides = boxes.x.flatMap((x, box) => [x - boxes.width[box] / 2, x + boxes.width[box] / 2]);
    const bottom = Math.max(...boxes.base.map((top, box) => top + boxes.y[box]));
    const layout = {
        shapes: plot.layout.shapes.filter(shape => shape.type === "path"),
        showlegend: false, barmode: "overlay", margin: {l: 8, r: 8, t: 8, b: 8},
        xaxis: {visible: false, range: [Math.min(...sides) - 1, Math.max(...sides) + 1]},
        yaxis: {visible: false, range: [bottom + 1, Math.min(...boxes.base) - 1]},
    };
    const data = [boxes, titles];
    return Plotly.toImage({data, layout}, {format: "png", width: 560, height: 240});
}"""


def screenshot(visitor: Visitor) -> Image.Image:
    return Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")


def take_first_steps(visitor: Visitor) -> None:
    """Does what first-steps.md tells its reader to do, and saves that page's pictures."""

    def save(name: str, height: int) -> None:
        visitor.page.mouse.move(0, 0)
        top = screenshot(visitor.settle()).crop((0, 0, visitor.size["width"], height))
        top.quantize(256).save(PICTURES / f"{name}.png", optimize=True)

    visitor.open("").upload(ROOT / "data" / "samples" / "election.csv")
    save("outcome", 350)
    visitor.press("Predict “vote”")
    save("effects", 660)
    visitor.go("Data")
    save("columns", 660)
    visitor.go("Logistic").tab("Evaluation")
    save("evaluation", 720)
    visitor.go("XGBoost").tab("The trees")
    save("tree", 680)
    visitor.press("Share")
    save("share", 510)


def animate(visitor: Visitor) -> None:
    """The number of trees is dragged up, and each frame is the page as it then stands."""
    page, frames = visitor.open("boosting?n_estimators=1&size=300").page, []
    visitor.drag("n_estimators")
    box = visitor.slider("n_estimators").bounding_box()
    for step in range(25):
        page.mouse.move(
            box["x"] + 8 + step / 31 * (box["width"] - 16), box["y"] + box["height"] / 2
        )
        page.wait_for_function("() => !labLive.asking")
        frames.append(screenshot(visitor))
    palette = frames[len(frames) // 2].quantize(128)
    first, *others = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    pauses = [700, *[140] * (len(others) - 1), 1500]
    first.save(
        PICTURES / "dragging.gif", save_all=True, append_images=others, duration=pauses, loop=0
    )


def save_thumbnail(visitor: Visitor, name: str) -> None:
    plot = visitor.page.locator(".js-plotly-plot").nth(SHOWN_CHART.get(name, 0))
    script = TREE_THUMBNAIL if name == "lesson-boosting" else THUMBNAIL
    picture = base64.b64decode(plot.evaluate(script).partition(",")[2])
    (ROOT / "logitlab" / "app" / "pictures" / f"{name}.png").write_bytes(picture)


def main(names: list[str]) -> None:
    with (
        TemporaryDirectory() as store,
        app_server(LOGITLAB_STORE=store) as (address, _),
        sync_playwright() as playwright,
    ):
        browser = launch(playwright)
        visitor = Visitor(browser, address, 1400, 860)
        for name in names or [*ADDRESSES, "first-steps", "dragging"]:
            if name == "first-steps":
                take_first_steps(Visitor(browser, address, 1280, 720))
            elif name == "dragging":
                animate(Visitor(browser, address, 1100, 620))
            else:
                save_thumbnail(visitor.open(ADDRESSES[name]), name)


if __name__ == "__main__":
    main(sys.argv[1:])
