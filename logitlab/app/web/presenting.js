// While presenting: the keys that step between views, and the arrangement that leaves the picture most room.

const BUTTON_OF_KEY = { ArrowLeft: "previous", ArrowUp: "previous", PageUp: "previous", ArrowRight: "next", ArrowDown: "next", PageDown: "next" };
const NEEDS_ARROWS = "input:not([type=checkbox], [type=radio], [role=combobox]), textarea";
const CHOICES = "[role=radio], [type=radio], [role=combobox], .scroll"; // need them once Tab has led there
const OPEN = "[role=listbox], [role=dialog]";
const FEW_CONTROLS = 4;
const TYPE_SIZES = [1.15, 1, 0.9, 0.8]; // of the arithmetic, which scrolls if even the last is too large
const SWITCH_FACTOR = 1.1; // how much better another arrangement must be, for the same view to change
const ROOMY = { width: 20, height: 22 }; // for one chart, in rem
const LEAST_PICTURE = 0.6; // of the screen's height, for a view of a list
const RUNNING = "[data-test-script-state=running], [data-test-script-state=rerunRequested]";
const TIMEOUT_MS = 10_000; // after which a step to another view counts as lost

const pendingSteps = []; // "previous" or "next"
let hasTabbed = false;
let leaving = null; // the view that a step is leaving

function onKey(event) {
  const { key, target } = event;
  hasTabbed ||= key === "Tab";
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.isComposing) return;
  if (document.querySelector(OPEN)) return;
  if (key === "Escape") return event.repeat || document.querySelector(".st-key-present button").click();
  // A clicker's page keys still work after a slider was dragged, which leaves it the focus.
  if (!BUTTON_OF_KEY[key] || target.closest(key.startsWith("Page") ? "textarea" : hasTabbed ? `${NEEDS_ARROWS}, ${CHOICES}` : NEEDS_ARROWS)) return;
  if (!document.querySelector(".st-key-pager")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.repeat && isStepping()) return; // or a held key would go on stepping after it is let go
  if (!isStepping()) pendingSteps.length = 0;
  pendingSteps.push(BUTTON_OF_KEY[key]);
  takeNextStep();
}

const openView = () => document.querySelector(".st-key-heading")?.textContent;
const isStepping = () => leaving && performance.now() < leaving.until;

// Until the next view has come, Next is still the last one's, so further presses wait for it.
function takeNextStep() {
  if (isStepping() && (leaving.view === openView() || document.querySelector(RUNNING))) return;
  leaving = null;
  while (pendingSteps.length && !leaving) {
    // One press too many must not end the lesson.
    const button = document.querySelector(`.st-key-${pendingSteps.shift()} :is(button, a[href*="stop="]):not([disabled])`);
    if (button) leaving = { view: openView(), until: performance.now() + TIMEOUT_MS };
    button?.click();
  }
}

// Charts take whatever room is left, so trying an arrangement draws nothing.
function arrange() {
  const body = document.querySelector(".st-key-body");
  if (!body || window.labLive?.moving) return;
  placeControls(body);
  placeArithmetic(body);
}

function placeControls(body) {
  const controls = [...body.querySelectorAll(":is(.st-key-own, .st-key-sliders) > *")].filter((each) => each.offsetHeight);
  const isPlain = body.querySelector(".st-key-picture") && !controls.some((each) => each.querySelector("details"));
  const column = body.querySelector(":scope > :has(> .st-key-side)");
  if (column?.querySelector(".st-key-own details[open]")) return; // what was unfolded may scroll
  body.dataset.controls = controls.length <= FEW_CONTROLS && isPlain ? "below" : "beside";
  if (body.dataset.controls === "beside" && column?.scrollHeight > column?.clientHeight) body.dataset.controls = "tight";
}

function placeArithmetic(body) {
  const tries = TYPE_SIZES.flatMap((size) => ["below", "beside"].map((place) => ({ size, place })));
  const use = ({ size, place }) => {
    body.dataset.arithmetic = place;
    body.style.setProperty("--fit", size);
  };
  body.style.removeProperty("--beside");
  const view = openView();
  const bonus = (index) => (view === body.arranged?.view && index === body.arranged.index ? SWITCH_FACTOR : 1);
  const scores = tries.map((each, index) => (use(each), score(body, each.size) * bonus(index)));
  body.arranged = { view, index: scores.indexOf(Math.max(...scores)) };
  use(tries[body.arranged.index]);
  // A list's view was kept for its picture, so arithmetic that would squeeze it is a scroll away.
  const isKept = /[?&]list(_store)?=/.test(location.search) && body.querySelector(".st-key-sliders");
  const isSqueezed = body.querySelector(".picture .panels")?.clientHeight < LEAST_PICTURE * innerHeight;
  if (isKept && isSqueezed && body.dataset.arithmetic === "below") use({ size: 1, place: "after" });
  // Or the picture's width would follow the digits while a slider moves.
  body.style.setProperty("--beside", `${(body.querySelector(".lab-view.rest")?.offsetWidth ?? 0) + 1}px`);
}

// How good the present arrangement is. The charts' room counts before the size of the arithmetic,
// and whatever is cut off costs most.
function score(body, size) {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const panels = body.querySelector(".picture .panels");
  const seen = [...body.querySelectorAll(".lab-view, .rest .scroll, .rest .formula")]
    .filter((each) => each.scrollHeight)
    .map((each) => Math.min(1, (each.clientWidth + 1) / each.scrollWidth) * Math.min(1, (each.clientHeight + 1) / each.scrollHeight));
  const whole = Math.min(1, ...seen) === 1 ? 1 : 0.5 * Math.min(...seen);
  if (!panels) return whole * size;
  const across = panels.clientWidth / Math.max(1, panels.children.length) / Math.max(rem * ROOMY.width, panels.parentNode.charts.needs ?? 0);
  const room = Math.min(across, panels.clientHeight / rem / ROOMY.height);
  const type = room < 1 ? Math.min(1, size) : size;
  return whole * (Math.min(1, room) + 0.01 * Math.min(2, room)) * type ** 0.45;
}

export default function () {
  const over = new AbortController();
  let waiting;
  const soon = () => (waiting ||= requestAnimationFrame(() => ((waiting = 0), arrange(), takeNextStep())));
  const watcher = new MutationObserver((changes) => changes.some(({ target }) => !target.closest(".panel")) && soon());
  watcher.observe(document.body, { subtree: true, childList: true });
  const runs = new MutationObserver(takeNextStep);
  runs.observe(document.body, { subtree: true, attributeFilter: ["data-test-script-state"] });
  window.addEventListener("keydown", onKey, { capture: true, signal: over.signal });
  window.addEventListener("pointerdown", () => (hasTabbed = false), { capture: true, signal: over.signal });
  window.addEventListener("resize", soon, { signal: over.signal });
  // A clicker's keys would go to the host's page around ours. Another site's page keeps its focus.
  if (frameElement && parent === top) window.focus();
  soon();
  return () => (over.abort(), watcher.disconnect(), runs.disconnect(), cancelAnimationFrame(waiting));
}
