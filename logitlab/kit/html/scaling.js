// Fits a figure, its axis title and its labels to its room, which is {width, height} in pixels.

const LARGEST_TREE = 1.9;
const TALLEST_TREE = 760;
const TREE_STRETCH = 1.3; // how much wider or taller than its text a tree may grow
const AROUND_PLOT = { width: 110, height: 130 }; // axes, titles and legend, roughly

function fitted(figure, whole) {
  const { layout } = figure;
  const room = whole.zoom ? whole : { ...whole, height: Math.min(whole.height, layout.meta?.tallest ?? Infinity) };
  if (layout.meta?.tree) return fittedTree(figure, room);
  if (layout.width) return figure; // drawn to the pixel, so it scrolls instead
  const width = Math.max(room.width, layout.meta?.narrowest ?? 100);
  // A title is centred on the plot, which long names beside it push towards the edge.
  const names = Math.max(0, ...(layout.yaxis.ticktext ?? []).map(titleLength));
  const xaxis = withTitleIn(layout.xaxis, width - names - 30);
  if (room.zoom) return { ...figure, layout: { ...layout, width, height: room.height, xaxis, yaxis: withTitleIn(layout.yaxis, room.height - 90) } };
  return { ...figure, layout: { ...layout, width, height: Math.min(layout.height, room.height), xaxis } };
}

// A title's length in pixels, roughly. Hangul is as wide as it is tall.
function titleLength(text = "") {
  return Math.max(...text.split("<br>").map((line) => [...line].reduce((sum, letter) => sum + (letter > "\u2e80" ? 14 : 6.5), 0)));
}

// The axis, with its title in two lines if one would be longer than `length` pixels.
function withTitleIn(axis, length) {
  const text = axis.title?.text ?? "";
  const spaces = [...text.matchAll(/ /g)].map(({ index }) => index);
  if (titleLength(text) < length || text.includes("<br>") || !spaces.length) return axis;
  const [at] = spaces.sort((a, b) => Math.abs(2 * a - text.length) - Math.abs(2 * b - text.length));
  return { ...axis, title: { ...axis.title, text: `${text.slice(0, at)}<br>${text.slice(at + 1)}` } };
}

// Takes the first of the tree's drawings that is readable here, and scales it to fill the room.
function fittedTree({ data, layout }, room) {
  const { first, others, strip, parts, opened } = layout.meta.tree;
  const own = others[0].data.length; // the traces after these are the overview's
  const drawings = parts?.[opened] ?? [{ ...first, data: data.slice(0, own), shapes: layout.shapes }, ...others];
  const width = room.width;
  const tallest = Math.min(room.height, TALLEST_TREE) - layout.margin.t - strip;
  const scaleOf = (each) => Math.min(width / each.width, tallest / each.height, LARGEST_TREE);
  const drawing = drawings.find((each) => scaleOf(each) >= each.least);
  const scale = scaleOf(drawing);
  // In a window the height is constant, so that nothing jumps while a slider moves.
  const height = Number.isFinite(room.height) ? tallest : Math.round(scale * drawing.height);
  const across = Math.max(drawing.width, width / (scale * TREE_STRETCH));
  const down = Math.max(drawing.height, height / (scale * TREE_STRETCH));
  const share = strip / (height + strip);
  const lettered = (trace) => (trace.textfont ? { ...trace, textfont: { ...trace.textfont, size: scale * trace.textfont.size } } : trace);
  return {
    data: [...drawing.data.map(lettered), ...data.slice(own)],
    layout: {
      ...layout,
      width,
      height: layout.margin.t + height + strip,
      meta: { label: layout.meta.label },
      shapes: drawing.shapes,
      xaxis: { ...layout.xaxis, range: [(drawing.width - across) / 2, (drawing.width + across) / 2] },
      yaxis: { ...layout.yaxis, range: [down, 0], domain: [share, 1] },
      ...(strip && { yaxis2: { ...layout.yaxis2, domain: [0, share] } }),
    },
  };
}

// A report has no server to ask, so its trees carry all their parts. Returns whether
// the figure changed.
function openPart(figure, node) {
  const tree = figure.layout.meta?.tree;
  if (!tree?.parts) return false;
  tree.opened = tree.opens[node];
  return true;
}

// Traces whose `meta.needs` is a plot's [width, height] are forms of the same labels, the roomiest
// first. Returns the traces with only the first form that fits.
function withLabelsThatFit(data, layout) {
  const fits = ([width, height]) => width <= layout.width - AROUND_PLOT.width && height <= layout.height - AROUND_PLOT.height;
  const shown = data.find((trace) => trace.meta?.needs && fits(trace.meta.needs));
  return data.filter((trace) => !trace.meta?.needs || trace === shown).map((trace) => (trace === shown ? { ...trace, meta: null } : trace));
}
