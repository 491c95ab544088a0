// Keeps the visit's choices for this tab, and delete codes for this browser. A new session on the
// server is sent both. The choices count only after a reload or a lost connection, so that
// a link always opens afresh.

const MEMORY = "logitlab visit";
const STOPS = "logitlab stops";
const TOKEN = "logitlab token";
const COPY = "logitlab copy ";

// What a new session is sent, or null if the browser has nothing for it.
function savedStateFor(earlierSession) {
  // A host such as Community Cloud makes the app's frame anew, so only its own page knows of a reload.
  const reloaded = (frameElement ? parent : window).performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  let cause = reloaded ? "reload" : null;
  if (earlierSession) cause = "reconnect";
  const memory = cause && sessionStorage.getItem(MEMORY);
  const copies = Object.keys(localStorage).filter((key) => key.startsWith(COPY)).map((key) => localStorage[key]);
  return memory || copies.length ? { cause, memory, copies, stops: sessionStorage.getItem(STOPS), token: sessionStorage.getItem(TOKEN) } : null;
}

// A tab that closes or reloads says so, and the server forgets its files at once. One that falls
// asleep, or that a phone discards, says nothing.
function reportLeaving(token) {
  window.onpagehide = (event) => event.persisted || navigator.sendBeacon(`_logitlab/leaving/${token}`);
}

// The uploader would show a bare status code, and the page has a sentence for it. Only a refusal is
// answered with a body, and Safari tells the size of that but not the status.
function rerunOnRefusedUpload(rerun) {
  const isRefusal = ({ name, decodedBodySize }) => name.includes("/upload_file/") && decodedBodySize;
  window.labUploads?.disconnect();
  window.labUploads = new PerformanceObserver((list) => list.getEntries().some(isRefusal) && rerun());
  window.labUploads.observe({ type: "resource" });
}

// After a lost connection Streamlit shows the old page until the next click, which it would ignore.
function rerunOnReconnecting(rerun) {
  const app = document.querySelector("[data-test-connection-state]");
  if (!app) return;
  window.labWatcher?.disconnect();
  window.labWatcher = new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && rerun());
  window.labWatcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
}

// A host adds buttons of its own to Streamlit's header, which lies over our bar. layout.css makes room.
function measureHostsButtons() {
  const buttons = document.querySelector(".stToolbarActions");
  window.labHostsButtons ??= new ResizeObserver(([{ contentRect }]) => document.body.style.setProperty("--hosts-buttons", `${contentRect.width}px`));
  if (buttons) window.labHostsButtons.observe(buttons);
}

export default function ({ data, setTriggerValue }) {
  const rerun = () => setTriggerValue("saved", "rerun");
  rerunOnReconnecting(rerun);
  rerunOnRefusedUpload(rerun);
  reportLeaving(data.session);
  measureHostsButtons();
  document.documentElement.lang = data.language;
  (window.pageQueries ??= {})[data.page] = data.query;
  try {
    if (window.labSession?.id !== data.session) {
      window.labSession = { id: data.session, saved: savedStateFor(window.labSession) };
    }
    const { saved } = window.labSession;
    if (saved && !data.restored) return setTriggerValue("saved", saved);
    sessionStorage.setItem(MEMORY, data.memory);
    sessionStorage.setItem(STOPS, data.stops);
    sessionStorage.setItem(TOKEN, data.session);
    for (const [id, record] of Object.entries(data.copies)) {
      if (record) localStorage.setItem(COPY + id, record);
      else localStorage.removeItem(COPY + id);
    }
  } catch {
    // The browser's owner has turned storage off, so a reload keeps only what the address holds.
  }
}
