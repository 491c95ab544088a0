// Follows figures/web/charts.js in one module, and hands it Streamlit's data.

function plotlyFrom(path) {
  return (window.plotlyLoading ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: path, onload: resolve });
    script.onerror = () => reject((window.plotlyLoading = undefined));
    document.head.append(script);
  }));
}

// Plotly listens on the window, so a chart that has left the page is never freed by itself.
function freeRemovedCharts(host) {
  const hosts = (window.chartHosts ??= new Set());
  for (const old of hosts) {
    if (old.isConnected) continue;
    old.querySelectorAll(".js-plotly-plot").forEach((plot) => Plotly.purge(plot));
    hosts.delete(old);
  }
  hosts.add(host);
}

export default function ({ parentElement, data, setTriggerValue }) {
  const host = parentElement.querySelector(":scope > .lab-charts") ?? parentElement.appendChild(document.createElement("div"));
  host.className = "lab-charts";
  const draw = () => (freeRemovedCharts(host), drawCharts(host, data.charts, setTriggerValue));
  if (window.plotlyReady) return draw();
  host.style.minHeight = "400px";
  plotlyFrom(data.plotly).then(
    () => ((window.plotlyReady = true), (host.style.minHeight = ""), draw()),
    () => (host.textContent = data.failure),
  );
}
