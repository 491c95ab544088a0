// A button, link or download acts on the values that it was drawn with. So a click that follows an
// edit is held until the server has drawn its target again, and is then made, once.
//
// Each edit is sent with a number, in the same request, and a run begins by repeating that number.

const TARGETS = `:is(.stButton, .stDownloadButton, .stFormSubmitButton, .stPopover, .lab) button:not(.player *, .columns *),
  .stPageLink a`;
const BOXES = ":is(input[type=text], input[type=number], textarea):not([role=combobox], .stForm *)";
const CHOICES = "[role=option], [role=radio], :is(.stNumberInput, .stMultiSelect) button:not([aria-haspopup])";
const HOLDS_VALUES = /[?&](?!lang=)/; // of a link's address
const BUSY = `[data-test-script-state=running], [data-test-script-state=rerunRequested],
  [data-test-connection-state]:not([data-test-connection-state=CONNECTED])`;
const POLL_MS = 40;
const TIMEOUT_MS = 10_000; // after which an edit counts as lost

const clicks = (window.labClicks ??= { edits: 0, acknowledged: 0, held: [] });
const isIdle = () => !document.querySelector(BUSY);
const isEdit = (target) => target.closest(".stButton");
const isHeld = (target) => clicks.held.some((each) => each.find() === target);

function countEdit() {
  clicks.editedAt = performance.now();
  clicks.send("edits", ++clicks.edits);
}

function applyTyping() {
  if (!clicks.typedIn) return;
  clicks.typedIn = null;
  countEdit();
}

// Takes the focus from a control, which applies what was typed in it. An iPhone keeps it at a tap
// on a button.
function leaveControl() {
  if (clicks.typedIn || window.labLive?.moving) document.activeElement.blur();
  applyTyping();
}

function isUpToDate(target) {
  if (window.labLive?.moving?.host.isConnected || clicks.acknowledged < clicks.edits) return false;
  // A view draws itself some time after Streamlit has, and then notes the edits that its run knew.
  if (target?.closest(".lab-view, .lab-copyable")?.edits < clicks.editsOfLastRun) return false;
  if (target?.href && !HOLDS_VALUES.test(target.href)) return true; // so that long work can be left
  return target ? !target.closest("[data-stale=true]") : isIdle();
}

// Returns a function that finds the target again. Streamlit replaces a button whose label changes,
// as "Sheets (1)" does to "Sheets (30)".
function finderOf(target) {
  const wording = (each) => each.textContent || each.ariaLabel || "";
  const keyOf = (each) => each.closest(".stElementContainer")?.className.match(/st-key-\S+/)?.[0];
  const alike = (read) => [...document.querySelectorAll(TARGETS)].filter((each) => read(each) === read(target) && keyOf(each) === key);
  const key = keyOf(target);
  const readings = [wording, (each) => wording(each).replace(/[-−]?\d[\d.,e-]*/g, "0")];
  const before = readings.map(alike);
  return () => {
    if (target.isConnected) return target;
    const twins = readings.map(alike).map((now, i) => now.length === before[i].length && now[before[i].indexOf(target)]);
    return twins.find(Boolean);
  };
}

function hold(target) {
  if (isHeld(target) && !isEdit(target)) return; // pressed again, for want of an answer
  const click = { target, find: finderOf(target) };
  const coming = new Promise((resolve) => (click.announce = resolve));
  target.dispatchEvent(new CustomEvent("held", { bubbles: true, detail: coming }));
  target.ariaBusy = "true";
  clicks.held.push(click);
  clicks.timer ??= setInterval(replayWhenReady, POLL_MS);
}

// Makes the first held click whose target is up to date.
function replayWhenReady() {
  if (clicks.acknowledged < clicks.edits && isIdle() && performance.now() - clicks.editedAt > TIMEOUT_MS) countEdit();
  const click = clicks.held.find((each) => isUpToDate(each.find()));
  if (!click) return;
  clicks.held.splice(clicks.held.indexOf(click), 1);
  if (!clicks.held.length) clicks.timer = clearInterval(clicks.timer);
  const target = click.find(); // none if the edit took it away
  click.target.ariaBusy = null;
  if (document.activeElement === document.body) target?.focus({ preventScroll: true });
  clicks.replayed = target;
  target?.click();
  clicks.replayed = null;
  click.announce(target);
}

const LISTENERS = {
  input: ({ target }) => target.matches(BOXES) && (clicks.typedIn = target),
  focusout: ({ target }) => target === clicks.typedIn && applyTyping(),
  change: ({ target }) => target.matches(":is(.stCheckbox, .stRadio) input") && countEdit(),
  keydown({ target, key, ctrlKey, metaKey, isComposing }) {
    if (key !== "Enter" || isComposing) return;
    if (target.matches("[role=combobox]")) countEdit();
    else if (target === clicks.typedIn && (target.matches("input") || ctrlKey || metaKey)) applyTyping();
  },
  // The box keeps the focus until the click, or the answer could move the target from under it.
  mousedown: (event) => clicks.typedIn && event.target.closest(TARGETS) && event.preventDefault(),
  pointerdown({ target }) {
    const pressed = target.closest(TARGETS);
    clicks.pressed = pressed && (clicks.typedIn || !isUpToDate(pressed)) && [pressed, finderOf(pressed)];
  },
  // A browser makes no click on what the edit has yet to enable, nor a mouse on what was replaced.
  pointerup({ target, pointerType, button }) {
    const [pressed, find] = clicks.pressed || [];
    if (button || !find?.()?.contains(target)) return;
    if (!(find().disabled || (pointerType === "mouse" && !pressed.isConnected))) return;
    leaveControl();
    hold(find());
  },
  click(event) {
    if (event.target.closest("[data-testid=stFileChipDeleteBtn]")) clicks.tell("removed", true);
    const target = event.target.closest(TARGETS);
    const isChoice = event.target.closest(CHOICES);
    if (target && target === clicks.replayed) return isEdit(target) && countEdit();
    if (target || isChoice || event.target.closest("[role=tab]")) leaveControl();
    if (isChoice) return countEdit();
    if (!target) return;
    if (isUpToDate(target) && !isHeld(target)) return isEdit(target) && countEdit();
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.isTrusted) target.focus({ preventScroll: true });
    hold(target);
  },
};

export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  const isNew = clicks.host !== parentElement || clicks.token !== data.token;
  Object.assign(clicks, { host: parentElement, token: data.token, send: setStateValue, tell: setTriggerValue, countEdit });
  clicks.editsOfLastRun = data.acknowledged; // a new session counts from 0
  clicks.acknowledged = Math.max(clicks.acknowledged, data.acknowledged);
  if (clicks.acknowledged >= clicks.edits) window.labLive?.repeatLost?.(data.applied);
  else if (isNew) countEdit(); // another page or session knows nothing of it
  if (clicks.isListening) return;
  clicks.isListening = true;
  for (const [name, listener] of Object.entries(LISTENERS)) {
    window.addEventListener(name, (event) => clicks.host.isConnected && event.target.closest && listener(event), true);
  }
}
