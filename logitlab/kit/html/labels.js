// Traces whose `meta.needs` is a plot's [width, height] are forms of the same labels, the roomiest
// first. Only the first that fits is shown.

const AROUND_PLOT = { width: 110, height: 130 }; // axes, titles and legend, roughly

function withLabelsThatFit(data, layout) {
  const fits = ([width, height]) => width <= layout.width - AROUND_PLOT.width && height <= layout.height - AROUND_PLOT.height;
  const shown = data.find((trace) => trace.meta?.needs && fits(trace.meta.needs));
  return data.filter((trace) => !trace.meta?.needs || trace === shown).map((trace) => (trace === shown ? { ...trace, meta: null } : trace));
}
