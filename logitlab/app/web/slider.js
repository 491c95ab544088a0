// A slider with a box to type in, which tells Streamlit its value only when it is let go.
// widgets/drawing.py joins it to live.js.

const KEY_PAUSE_MS = 250;

function buildSlider(parent) {
  const host = parent.appendChild(document.createElement("div"));
  host.className = "lab-slider";
  host.innerHTML = `<span></span><input type="text" autocomplete="off">
    <input type="range"><small role="status"></small>`;
  const [label, box, range, status] = host.children;
  const slider = (host.slider = { host, label, box, range, status, sent: 0 });
  range.addEventListener("keydown", () => (slider.byKey = true));
  range.addEventListener("pointerdown", () => (slider.byKey = false));
  range.oninput = () => moved(slider);
  range.onchange = () => (slider.byKey ? (slider.timer = setTimeout(release, KEY_PAUSE_MS, slider)) : release(slider));
  // A slider that is dragged back to where it was reports no change.
  range.onpointerup = range.ontouchend = range.onblur = () => setTimeout(release, 0, slider);
  slider.onWaiting = (cause) => (status.textContent = slider.data.waiting[cause]);
  box.onfocus = () => box.select();
  box.oninput = () => (slider.isBeingTyped = true);
  box.onblur = () => (slider.isBeingTyped = false);
  box.onchange = () => commit(slider, { typed: box.value });
  return slider;
}

function valueOf({ data, range }) {
  return data.stops ? data.stops[range.value] : Number(range.value);
}

function show(slider, text) {
  const { range } = slider;
  range.ariaValueText = text;
  if (slider.box.value !== text) slider.box.value = text; // which would undo its selection
  range.style.setProperty("--filled", `${(100 * (range.value - range.min)) / (range.max - range.min || 1)}%`);
}

function moved(slider) {
  const { data, range } = slider;
  clearTimeout(slider.timer);
  show(slider, data.stops ? data.texts[range.value] : range.value.replace("-", "−"));
  showFrameOf(slider, valueOf(slider));
}

function release(slider) {
  if (live.moving === slider) commit(slider, { value: valueOf(slider) });
}

function commit(slider, move) {
  clearTimeout(slider.timer);
  slider.status.textContent = "";
  slider.isBeingTyped = false;
  letGo(slider, (stamp) => slider.send({ ...move, stamp }));
}

function drawSlider({ parentElement, data, setTriggerValue }) {
  const slider = parentElement.querySelector(":scope > .lab-slider")?.slider ?? buildSlider(parentElement);
  const { label, box, range } = slider;
  slider.send = (move) => setTriggerValue("move", move);
  if (live.moving === slider || isOutdated(data.applied, slider.sent)) return;
  slider.data = data;
  label.textContent = label.title = range.ariaLabel = data.label;
  box.ariaLabel = data.box_label;
  range.setAttribute("aria-description", data.help);
  Object.assign(range, data.range);
  range.value = data.position;
  box.inputMode = (data.stops?.[0] ?? data.range.min) < 0 ? "text" : "decimal"; // an iPhone's keypad has no minus
  if (!slider.isBeingTyped) show(slider, data.text);
}
