// A click that ends the typing of a title or note would fetch the report as it was before, since
// the server has yet to hear of them. So the click is repeated once it has.
const PANEL = ".st-key-report";

function holdBackEarlyClick(event) {
  const buttons = () => [...document.querySelectorAll(`${PANEL} .stDownloadButton`)];
  const clicked = buttons().findIndex((button) => button.contains(event.target));
  if (clicked < 0) return;
  const { known, edited } = window.labReport;
  const boxes = [...document.querySelectorAll(`${PANEL} input`)];
  if (boxes.every((box, place) => !edited.has(box) || box.value === known[place])) return;
  event.stopPropagation();
  setTimeout(() => buttons()[clicked]?.querySelector("button").click(), 100);
}

export default function ({ data }) {
  if (!window.labReport) {
    window.labReport = { edited: new WeakSet() };
    document.addEventListener("input", (event) => window.labReport.edited.add(event.target), true);
    document.addEventListener("click", holdBackEarlyClick, true);
  }
  window.labReport.known = data.known;
}
