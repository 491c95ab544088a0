// Keeps the visit's choices for this tab, and delete codes for this browser. A new session on the
// server is greeted with both. The choices count only after a reload or a lost connection, so that
// a link always opens afresh.

const MEMORY = "logitlab visit";
const COPY = "logitlab copy ";

function greetingFor(earlierSession) {
  const reloaded = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  let cause = reloaded ? "reload" : null;
  if (earlierSession) cause = "reconnect";
  const memory = cause && sessionStorage.getItem(MEMORY);
  const copies = Object.keys(localStorage).filter((key) => key.startsWith(COPY)).map((key) => localStorage[key]);
  return memory || copies.length ? { cause, memory, copies } : null;
}

// After a lost connection Streamlit shows the old page until the next click, which it would ignore.
function wakeOnReconnecting(wake) {
  const app = document.querySelector("[data-test-connection-state]");
  window.labWatcher?.disconnect();
  window.labWatcher = new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && wake());
  window.labWatcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
}

export default function ({ data, setTriggerValue }) {
  wakeOnReconnecting(() => setTriggerValue("greeting", "awake"));
  document.documentElement.lang = data.language;
  (window.pageQueries ??= {})[data.page] = data.query;
  try {
    if (window.labSession?.id !== data.session) {
      window.labSession = { id: data.session, greeting: greetingFor(window.labSession) };
    }
    const { greeting } = window.labSession;
    if (greeting && !data.greeted) return setTriggerValue("greeting", greeting);
    sessionStorage.setItem(MEMORY, data.memory);
    for (const [id, record] of Object.entries(data.copies)) {
      if (record) localStorage.setItem(COPY + id, record);
      else localStorage.removeItem(COPY + id);
    }
  } catch {
    // The browser's owner has turned storage off, so a reload keeps only what the address holds.
  }
}
