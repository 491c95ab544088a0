// Draws a row of Plotly figures in place, so that zoom survives and nothing flashes.
// `send(name, value)` reports a click or the frame at which the player came to rest.

const FRAME_MS = 130;
const REST_MS = 400;
const GAP = 16;
const PHONE = 760;
const FIGURE_TYPE = 12; // in pixels, as logitlab/kit/charts/theme.py sets it
const SMALLEST = { width: 235, height: 270 }; // that a figure is drawn at, unless its type would suffer
const LONGEST_PNG = 16384; // in pixels; some browsers give an empty picture beyond this
const LEAST_ZOOM = 0.87; // of what was wanted, to which a lack of room may bring it

function drawCharts(host, text, send = () => {}) {
  const charts = (host.charts ??= setUp(host));
  charts.send = send;
  charts.isStale ||= charts.text !== text;
  if (charts.keptRoom && !charts.isStale && !window.labLive?.moving) paint(charts);
  charts.text = text;
  if (!charts.isStale) return;
  if (charts.isInSight || !charts.spec || !window.labLive?.moving) load(charts);
  else loadAtRest(charts);
}

// While something is being dragged, charts that are out of sight wait until it rests.
function loadAtRest(charts) {
  clearTimeout(charts.resting);
  charts.resting = setTimeout(() => {
    if (labLive.asking) loadAtRest(charts);
    else if (charts.isStale && charts.host.isConnected) load(charts);
  }, REST_MS);
}

function setUp(host) {
  host.className = "lab-charts";
  host.innerHTML = `<div class="lab caption" hidden><p class="lead"></p></div><div class="panels"></div>
    <div class="player" hidden><button type="button"></button><input type="range" min="0"><output></output></div>`;
  const [caption, panels, player] = host.children;
  const [button, slider, label] = player.children;
  const charts = { host, button, slider, label, panels, caption, player };
  button.onclick = () => (charts.timer ? rest(charts) : play(charts));
  slider.oninput = () => (stop(charts), paint(charts));
  slider.onchange = () => rest(charts);
  host.ontransitionend = (event) => event.target === host && load(charts);
  new ResizeObserver(() => {
    const heightDiffers = charts.type && panels.clientHeight !== charts.height;
    if (host.clientWidth && (host.clientWidth !== charts.width || heightDiffers)) paint(charts);
  }).observe(panels);
  new IntersectionObserver((changes) => {
    charts.isInSight = changes.at(-1).isIntersecting;
    if (charts.isInSight && charts.isStale) load(charts);
  }).observe(host);
  return charts;
}

function load(charts) {
  const { host, slider, panels } = charts;
  const spec = (charts.spec = JSON.parse(charts.text));
  charts.isStale = false;
  // Reading a style or a size lays the page out, so a move's frames keep those that they have.
  const isFrame = window.labLive?.moving && charts.room && panels.children.length === spec.figures.length;
  if (!isFrame) {
    const style = getComputedStyle(host);
    [charts.ink, charts.paper] = [style.color, style.getPropertyValue("--st-background-color").trim() || "white"];
  }
  recolour([spec.figures, spec.wholes], { [spec.ink]: charts.ink, [spec.paper]: charts.paper });
  charts.player.hidden = !spec.player;
  charts.caption.hidden = !spec.player?.captions.length;
  if (spec.player) {
    charts.button.textContent = charts.timer ? spec.words.pause : spec.words.play;
    slider.max = spec.player.values.length - 1;
    slider.ariaLabel = spec.player.label;
    // The answer to our own report must not pull back a slider that has moved on since.
    if (!charts.timer && spec.player.current !== charts.reported) {
      slider.value = spec.player.values.indexOf(spec.player.current);
    }
    charts.reported = undefined;
  }
  while (panels.children.length > spec.figures.length) {
    purge(panels.lastChild.firstChild);
    panels.lastChild.remove();
  }
  while (panels.children.length < spec.figures.length) {
    panels.insertAdjacentHTML("beforeend", '<div class="panel"><div role="figure"></div></div>');
  }
  paint(charts, isFrame);
}

// Replaces colours in place, only in colour attributes and never in users' text.
function recolour(item, colours, within = "") {
  for (const [key, value] of Object.entries(item)) {
    const name = Array.isArray(item) ? within : key;
    if (value && typeof value === "object") recolour(value, colours, name);
    else if (name.endsWith("color") && value in colours) item[key] = colours[value];
  }
}

// With `keepsRoom` it measures nothing, and the move's end paints again.
function paint(charts, keepsRoom = false) {
  const { spec, slider, panels } = charts;
  charts.keptRoom = keepsRoom;
  if (!keepsRoom) charts.width = charts.host.clientWidth;
  if (!charts.width) return;
  if (spec.player) {
    charts.label.value = `${spec.player.label}: ${spec.player.values[slider.value]}`;
    slider.ariaValueText = charts.label.value;
    charts.caption.firstChild.textContent = spec.player.captions[slider.value];
  }
  if (!keepsRoom) {
    charts.type = parseFloat(getComputedStyle(charts.host).getPropertyValue("--chart-type"));
    charts.room = charts.type ? arrangeMagnified(charts) : arrange(charts);
  }
  const { room } = charts;
  spec.figures.forEach((figure, i) => paintFigure(charts, panels.children[i].firstChild, fitted(figure, room), room.zoom ?? 1));
}

// Where the page sets --chart-type, in rem, it also sets the height. Each figure is drawn small and
// magnified, so that its margins and markers grow with its text.
function arrangeMagnified(charts) {
  const { spec, panels, width, type } = charts;
  const count = spec.figures.length;
  const each = Math.floor((width - parseFloat(getComputedStyle(panels).columnGap) * (count - 1)) / count);
  charts.height = panels.clientHeight;
  panels.classList.remove("swiped");
  panels.style.gridTemplateColumns = `repeat(${count}, minmax(0, 1fr))`;
  const wanted = (type * parseFloat(getComputedStyle(document.documentElement).fontSize)) / FIGURE_TYPE;
  const narrowest = Math.max(SMALLEST.width, ...spec.figures.map(({ layout }) => layout.width ?? layout.meta?.narrowest ?? 10 + titleLength(layout.title?.text)));
  charts.needs = narrowest * wanted;
  // A tree has drawings for any width.
  const least = spec.figures.some(({ layout }) => layout.meta?.tree) ? LEAST_ZOOM * wanted : 1;
  const zoom = Math.max(least, Math.min(wanted, each / narrowest, Math.max(LEAST_ZOOM * wanted, charts.height / SMALLEST.height)));
  return { width: Math.floor(each / zoom), height: Math.max(100, Math.floor(charts.height / zoom)), zoom };
}

// Sets the columns, and returns the room for each figure. A page's picture has to fit the window.
function arrange({ spec, panels, host, width }) {
  const count = spec.figures.length;
  const isPicture = host.closest(".lab-view.picture");
  const fitting = Math.max(1, Math.floor((width + GAP) / (spec.narrowest + GAP)));
  const swiped = Boolean(isPicture) && innerWidth <= PHONE && count > fitting;
  const columns = Math.ceil(count / Math.ceil(count / fitting));
  // The next figure shows at the edge, unless that would cut this one off.
  const swipedWidth = Math.min(width, Math.max(0.9 * width, ...spec.figures.map(({ layout }) => layout.meta?.narrowest ?? 0)));
  const each = Math.floor(swiped ? swipedWidth : (width - GAP * (columns - 1)) / columns);
  panels.classList.toggle("swiped", swiped);
  panels.style.gridTemplateColumns = swiped ? `repeat(${count}, ${each}px)` : `repeat(${columns}, minmax(0, 1fr))`;
  const above = (innerWidth <= PHONE ? 280 : 200) + (isPicture?.querySelector("p.pinned")?.offsetHeight ?? 0);
  const below = (innerWidth <= PHONE ? 110 : 10) + (spec.player ? 40 : 0);
  return { width: each, height: isPicture ? Math.max(260, innerHeight - above - below) : Infinity };
}

// Plotly.purge throws later if the plot is still being drawn.
function purge(plot) {
  Promise.resolve(plot.drawing).finally(() => Plotly.purge(plot));
}

function paintFigure(charts, plot, figure, zoom) {
  const { meta = {}, xaxis, yaxis, title } = figure.layout;
  const frame = figure.frames?.[charts.slider.value]?.data ?? [];
  const data = withLabelsThatFit(figure.data.map((trace, i) => ({ ...trace, ...frame[i] })), figure.layout);
  const axes = charts.spec.words.axes.replace(/{(up|across)}/g, (_, name) => (name === "up" ? yaxis : xaxis).title?.text);
  const layout = {
    ...structuredClone(figure.layout),
    uirevision: charts.spec.revision + axes,
    modebar: { bgcolor: "rgba(0,0,0,0)", color: "#8a8f98", activecolor: "#8257e6" },
  };
  // On a touch screen a drag should scroll the page.
  if (matchMedia("(pointer: coarse)").matches && !layout.scene) layout.dragmode = false;
  if (meta.editable) Object.assign(layout, { dragmode: false, hovermode: false });
  plot.classList.toggle("editable", Boolean(meta.editable));
  for (const [name, range] of Object.entries(plot.heldRanges ?? {})) layout[name].range = [...range];
  plot.ariaLabel = meta.label ?? asRead(title.text || axes);
  plot.style.cssText = `width:${layout.width}px;height:${layout.height}px`;
  plot.zoom = zoom;
  if (zoom !== 1) Object.assign(plot.style, { transform: `scale(${zoom})`, transformOrigin: "0 0", margin: 0 });
  const isNew = !plot.data;
  charts.config ??= configuration(charts);
  if (!patchTraces(plot, data, layout)) plot.drawing = Plotly.react(plot, data, layout, charts.config);
  if (isNew) {
    listenForEdits(plot, (name, value) => charts.send(name, value));
    plot.on("plotly_click", ({ points: [point], event }) => {
      const place = [...charts.panels.children].indexOf(plot.parentNode);
      if (openPart(charts.spec.figures[place], point.customdata)) return paint(charts);
      if (charts.spec.clickable) charts.send("click", { ...placeOf(plot, point, event), item: point.customdata ?? null });
    });
  }
}

// What a text that is escaped for Plotly says.
function asRead(text) {
  return new DOMParser().parseFromString(text.replaceAll("<br>", " "), "text/html").body.textContent;
}

// The data coordinates of a click. A cell of the shading can be large, and Plotly gives only its centre.
function placeOf(plot, point, { clientX, clientY }) {
  if (point.data.type !== "heatmap") return { x: point.x, y: point.y };
  const box = plot.querySelector(".nsewdrag").getBoundingClientRect();
  return { x: point.xaxis.p2d((clientX - box.left) / plot.zoom), y: point.yaxis.p2d((clientY - box.top) / plot.zoom) };
}

// The name for a saved picture. A report has only its title to go by.
function fileName({ host }) {
  return host.closest("[data-file-name]")?.dataset.fileName ?? (document.title.replace(/[^\p{L}\p{M}\p{N}]+/gu, "_").slice(0, 60) || "chart");
}

// Saves a picture of the plot; or of its whole figure, if the screen may show only a part.
function save(charts, plot, format) {
  const { data, layout } = charts.spec.wholes[[...charts.panels.children].indexOf(plot.parentNode)] ?? plot;
  const { width, height } = layout;
  const scale = format === "png" ? Math.min(2, LONGEST_PNG / Math.max(width, height)) : 1;
  Plotly.downloadImage({ data, layout: { ...layout, paper_bgcolor: charts.paper } }, { format, filename: fileName(charts), width, height, scale });
}

function configuration(charts) {
  const saver = (format, icon) => ({
    name: format,
    title: charts.spec.words[format],
    icon,
    click: (plot) => save(charts, plot, format),
  });
  const buttons = [saver("png", Plotly.Icons.camera), saver("svg", Plotly.Icons.disk), "zoomIn2d", "resetViews"];
  const { zoom, reset } = charts.spec.words;
  const locales = { own: { dictionary: { "Zoom in": zoom, "Reset views": reset } } };
  return { displaylogo: false, showTips: false, modeBarButtons: [buttons], locale: "own", locales };
}

function play(charts) {
  const { slider } = charts;
  if (slider.value === slider.max) slider.value = 0;
  charts.button.textContent = charts.spec.words.pause;
  paint(charts);
  charts.timer = setInterval(() => {
    if (!charts.host.isConnected) return stop(charts);
    slider.stepUp();
    paint(charts);
    if (slider.value === slider.max) rest(charts);
  }, FRAME_MS);
}

function stop(charts) {
  charts.timer = clearInterval(charts.timer);
  charts.button.textContent = charts.spec.words.play;
}

function rest(charts) {
  stop(charts);
  charts.reported = charts.spec.player.values[charts.slider.value];
  charts.send("frame", charts.reported);
}
