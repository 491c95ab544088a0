// A slider that redraws the view while it moves. It asks ui/live.py for one frame at a time, always
// of its newest value, and tells Streamlit only when it is let go.

const live = (window.labLive ??= { parts: {}, sent: 0 });
const KEY_PAUSE_MS = 250;
const PATIENCE_MS = 5000;

function build(parent) {
  const host = parent.appendChild(document.createElement("div"));
  host.className = "lab-slider";
  host.innerHTML = `<span></span><input type="text" inputmode="decimal" autocomplete="off">
    <input type="range"><small role="status"></small>`;
  const [label, box, range, status] = host.children;
  const slider = (host.slider = { host, label, box, range, status, sent: 0 });
  range.addEventListener("keydown", () => (slider.byKey = true));
  range.addEventListener("pointerdown", () => (slider.byKey = false));
  range.oninput = () => moved(slider);
  range.onchange = () => (slider.byKey ? (slider.timer = setTimeout(release, KEY_PAUSE_MS, slider)) : release(slider));
  // A slider that is dragged back to where it was reports no change.
  range.onpointerup = range.ontouchend = range.onblur = () => setTimeout(release, 0, slider);
  box.onfocus = () => box.select();
  box.onchange = () => commit(slider, { typed: box.value });
  return slider;
}

function valueOf({ data, range }) {
  return data.stops ? data.stops[range.value] : Number(range.value);
}

function show(slider, text) {
  const { range } = slider;
  slider.box.value = range.ariaValueText = text;
  range.style.setProperty("--filled", `${(100 * (range.value - range.min)) / (range.max - range.min || 1)}%`);
}

function moved(slider) {
  const { data, range } = slider;
  clearTimeout(slider.timer);
  show(slider, data.stops ? data.texts[range.value] : range.value.replace("-", "−"));
  live.moving = slider;
  live.wanted = { slider, value: valueOf(slider) };
  if (!live.asking) follow();
}

async function follow() {
  live.asking = true;
  let asked = ask();
  while (asked) {
    const frame = await asked;
    asked = ask(); // the server works on the next frame while this one is drawn
    if (frame) for (const [part, html] of Object.entries(frame)) live.parts[part]?.(html);
    await new Promise(requestAnimationFrame);
    asked ??= ask();
  }
  live.asking = false;
}

function ask() {
  const { slider, value } = live.wanted ?? {};
  live.wanted = null;
  if (!slider || slider.waits) return null;
  const { sent, view } = live;
  const body = JSON.stringify({ token: slider.data.token, key: slider.data.key, value });
  return fetch(slider.data.route, { method: "POST", body })
    .then((answer) => answer.json())
    .catch(() => ({ slow: true }))
    .then(({ parts, slow }) => {
      const isCurrent = live.moving === slider && live.sent === sent && live.view === view;
      slider.waits = isCurrent && slow;
      slider.status.textContent = slider.waits ? slider.data.waiting : "";
      return isCurrent ? parts : null;
    });
}

function release(slider) {
  if (live.moving === slider) commit(slider, { value: valueOf(slider) });
}

function commit(slider, news) {
  clearTimeout(slider.timer);
  live.moving = live.wanted = null;
  slider.waits = false;
  slider.status.textContent = "";
  live.sent = slider.sent = Math.max(Date.now(), live.sent + 1);
  slider.send({ ...news, stamp: slider.sent });
}

export default function ({ parentElement, data, setTriggerValue }) {
  const slider = parentElement.querySelector(":scope > .lab-slider")?.slider ?? build(parentElement);
  const { label, box, range } = slider;
  slider.send = (news) => setTriggerValue("move", news);
  if (live.moving && !live.moving.host.isConnected) live.moving = null;
  if (live.moving === slider || (data.answered < slider.sent && Date.now() - slider.sent < PATIENCE_MS)) return;
  slider.data = data;
  label.textContent = label.title = range.ariaLabel = data.label;
  box.ariaLabel = data.box_label;
  range.setAttribute("aria-description", data.help);
  Object.assign(range, data.range);
  range.value = data.position;
  const isBeingTyped = document.activeElement === box && data.answered === slider.answered;
  if (!isBeingTyped) show(slider, data.text);
  slider.answered = data.answered;
}
