// Draws one part of the open tab: what Streamlit sends, or a frame. widgets/drawing.py joins it to
// the scripts that it calls.

function plotlyFrom(path) {
  return (window.plotlyLoading ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: path, onload: resolve });
    script.onerror = () => reject((window.plotlyLoading = undefined));
    document.head.append(script);
  }));
}

// Plotly listens on the window, so a chart that has left the page is never freed by itself.
function freeRemovedCharts(host) {
  const plots = (window.labPlots ??= new Set());
  for (const plot of [...plots].filter((each) => !each.isConnected)) {
    plots.delete(plot);
    purge(plot);
  }
  host.querySelectorAll("[role=figure]").forEach((plot) => plots.add(plot));
}

function hostIn(parentElement) {
  return parentElement.querySelector(":scope > [class^=lab-]") ?? parentElement.appendChild(document.createElement("div"));
}

function drawCopyable({ parentElement, data }) {
  drawBlocks(Object.assign(hostIn(parentElement), { className: "lab-copyable", edits: data.edits }), data.html);
}

function drawView({ parentElement, data, setTriggerValue }) {
  const host = hostIn(parentElement);
  host.className = `lab-view ${data.part}`;
  host.dataset.fileName = data.file_name;
  host.edits = data.edits; // see clicks.js
  const point = Object.assign((host.point ??= { host }), { data });
  const send = (chart, name, value) => {
    if (name === "dragging") return showFrameOf(point, value);
    if (name === "pick") document.querySelector(".st-key-bar")?.scrollIntoView(); // another tab opens
    letGo(point, (stamp) => setTriggerValue("event", { chart, name, value, stamp }));
  };
  const draw = (html) => {
    if (host.view !== data.view) host.replaceChildren();
    host.view = data.view;
    drawBlocks(host, html, send);
    syncColumns(host, data.columns, (edits) => send(0, "columns", edits));
    freeRemovedCharts(host);
  };
  live.parts[data.part] = (html) => window.plotlyReady && host.isConnected && draw(html);
  Object.assign(live, { view: data.view, applied: data.applied });
  if (live.moving && !live.moving.host.isConnected) live.moving = null;
  if (host.view === data.view && (live.moving || isOutdated(data.applied, live.sent))) return;
  if (window.plotlyReady) return draw(data.html);
  host.setAttribute("aria-busy", "true");
  plotlyFrom(data.plotly)
    .then(() => ((window.plotlyReady = true), draw(data.html)), () => (host.textContent = data.failure))
    .finally(() => host.removeAttribute("aria-busy"));
}
