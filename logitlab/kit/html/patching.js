// Plotly.react redraws every point, axis and legend when one array changes, which takes longer than
// the fit. Where only the coordinates or labels of some traces are new, this redraws just those.
// It uses Plotly's trace modules, which are not public: on any surprise it declines.

const PATCHED = ["x", "y", "z", "customdata", "text"];
// These are patched too, in scatter traces that the legend does not show.
const RESTYLED = ["name", "hovertemplate", "line", "textfont"];
const ARRAYS = { f8: Float64Array, f4: Float32Array, u1: Uint8Array };

// Returns whether it drew the figure.
function patchTraces(plot, data, layout) {
  const rest = (trace) => ({ ...trace, ...Object.fromEntries(patchable(trace).map((name) => [name, null])) });
  const drawn = plot.drawn;
  plot.drawn = {
    looks: JSON.stringify([layout, data.map(rest)]),
    arrays: data.map((trace) => JSON.stringify(patchable(trace).map((name) => trace[name]))),
  };
  if (drawn?.looks !== plot.drawn.looks || layout.scene) return false;
  try {
    // An axis that fits itself to the data stays as it is during a drag, until the data leaves it.
    const fitted = [plot._fullLayout.xaxis, plot._fullLayout.yaxis].filter((axis) => axis.autorange);
    if (fitted.length && !window.labLive?.moving) return false;
    const changed = [...data.keys()].filter((i) => drawn.arrays[i] !== plot.drawn.arrays[i]);
    changed.forEach((i) => recalculate(plot, i, data[i]));
    if (!changed.every((i) => fitted.every((axis) => isWithin(axis, plot._fullData[i])))) return false;
    for (const subplot of Object.values(plot._fullLayout._plots)) {
      redraw(plot, subplot, changed.map((i) => plot.calcdata[i]));
    }
    return true;
  } catch {
    return false;
  }
}

function isWithin(axis, trace) {
  const { min, max } = trace._extremes[axis._id];
  const [low, high] = axis.range.map(axis.r2l).sort((a, b) => a - b);
  return [...min, ...max].every(({ val }) => low <= val && val <= high);
}

function patchable(trace) {
  const restyled = trace.type === "scatter" && trace.showlegend === false ? RESTYLED : [];
  return [...PATCHED, ...restyled].filter((name) => name in trace);
}

function recalculate(plot, index, trace) {
  const full = plot._fullData[index];
  if (full.visible !== true || !["scatter", "heatmap"].includes(full.type)) throw Error();
  for (const name of patchable(trace)) {
    plot.data[index][name] = trace[name];
    const isStyle = name === "line" || name === "textfont"; // to which Plotly has added its defaults
    full[name] = isStyle ? { ...full[name], ...trace[name] } : decoded(trace[name]);
  }
  if (full.type === "scatter") full._length = full.y.length;
  const points = full._module.calc(plot, full);
  Object.assign(points[0], { trace: full, t: points[0].t ?? {} });
  plot.calcdata[index] = points;
}

function redraw(plot, subplot, changed) {
  const ofType = (type, traces) =>
    traces.filter(([{ trace }]) => trace.type === type && trace.visible === true && trace.xaxis + trace.yaxis === subplot.id);
  const draw = (traces) => {
    const trace = traces[0]?.[0].trace;
    const layer = subplot.plot.select(`.${trace?.type}layer`);
    trace?._module.plot(plot, subplot, traces, layer, { duration: 0 });
  };
  draw(ofType("scatter", changed));
  // Unlike scatter traces, heatmaps that are left out would be removed.
  if (ofType("heatmap", changed).length) draw(ofType("heatmap", plot.calcdata));
}

// An array that was sent in Plotly's base64 form, as numbers.
function decoded(array) {
  if (!array.bdata) return Array.isArray(array) ? [...array] : array; // Plotly.react notices only a new array
  const text = atob(array.bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const flat = new ARRAYS[array.dtype](bytes.buffer);
  const [rows, columns] = array.shape?.split(",").map(Number) ?? [];
  if (!columns) return flat;
  return Array.from({ length: rows }, (_, row) => flat.subarray(row * columns, (row + 1) * columns));
}
