// On a surface marked `editable`: a click adds a point or removes the one it hits, and a drag moves
// one. It reports "dragging" on the way, and "edit" at the end.

const REACH = { mouse: 9, touch: 18 }; // in pixels
const LEAST_DRAG = 4;

function listenForEdits(plot, send) {
  plot.addEventListener("pointerdown", (down) => {
    if (!plot.layout.meta?.editable || down.button || !down.target.closest(".nsewdrag")) return;
    down.preventDefault();
    // The axes hold still during a drag, or the point would run from under the pointer.
    const { xaxis, yaxis } = plot.layout;
    const box = down.target.getBoundingClientRect();
    const ranges = (plot.heldRanges = { xaxis: [...xaxis.range], yaxis: [...yaxis.range] });
    const along = ([low, high], share) => low + (high - low) * Math.min(1, Math.max(0, share));
    const place = (event) => ({
      x: along(ranges.xaxis, (event.clientX - box.left) / box.width),
      y: along(ranges.yaxis, (box.bottom - event.clientY) / box.height),
    });
    const row = rowAt(plot, box, down);
    let isDrag = false;
    const over = new AbortController();
    const listen = (name, action) => window.addEventListener(name, action, { signal: over.signal });
    listen("pointermove", (event) => {
      isDrag ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > LEAST_DRAG;
      if (isDrag && row !== null) send("dragging", { row, ...place(event) });
    });
    const finish = (gesture) => {
      over.abort();
      plot.heldRanges = null;
      if (!isDrag || row !== null) send("edit", gesture);
    };
    listen("pointerup", (event) => finish(row === null || isDrag ? { row, ...place(event) } : { row }));
    listen("pointercancel", () => finish(null));
  });
}

// The row whose point is nearest to the pointer, if any is within reach. `box` is the axes' area.
function rowAt(plot, box, { clientX, clientY, pointerType }) {
  const { xaxis, yaxis } = plot.layout;
  const share = ({ range: [low, high] }, value) => (value - low) / (high - low);
  let nearest = { distance: plot.zoom * (REACH[pointerType] ?? REACH.touch), row: null };
  for (const trace of plot.data.filter(({ visible = true, marker, customdata }) => visible === true && marker && customdata)) {
    const [x, y, rows] = [trace.x, trace.y, trace.customdata].map(decoded);
    rows.forEach((row, i) => {
      const distance = Math.hypot(box.left + box.width * share(xaxis, x[i]) - clientX, box.bottom - box.height * share(yaxis, y[i]) - clientY);
      if (distance < nearest.distance) nearest = { distance, row };
    });
  }
  return nearest.row;
}
