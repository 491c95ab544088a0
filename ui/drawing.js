// Follows views/web/ in one module. It draws one part of the open tab: what Streamlit sends, or
// a frame that ui/slider.js has fetched.

const live = (window.labLive ??= { parts: {}, sent: 0 });
const PATIENCE_MS = 5000;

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

export default function ({ parentElement, data, setTriggerValue }) {
  const host = parentElement.querySelector(":scope > .lab-view") ?? parentElement.appendChild(document.createElement("div"));
  host.className = `lab-view ${data.part}`;
  const draw = (html) => {
    if (host.view !== data.view) host.replaceChildren();
    host.view = data.view;
    drawBlocks(host, html, (chart, name, value) => setTriggerValue("event", { chart, name, value }));
    freeRemovedCharts(host);
  };
  live.parts[data.part] = (html) => window.plotlyReady && host.isConnected && draw(html);
  live.view = data.view;
  // An answer to an earlier value must not replace the frames of a slider that has moved on.
  const outdated = live.moving || (data.answered < live.sent && Date.now() - live.sent < PATIENCE_MS);
  if (outdated && host.view === data.view) return;
  if (window.plotlyReady) return draw(data.html);
  host.setAttribute("aria-busy", "true");
  plotlyFrom(data.plotly)
    .then(() => ((window.plotlyReady = true), draw(data.html)), () => (host.textContent = data.failure))
    .finally(() => host.removeAttribute("aria-busy"));
}
