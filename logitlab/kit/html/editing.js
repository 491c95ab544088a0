// On a surface marked `editable`: a click adds a point or removes the one it hits, and a drag moves
// one. It reports "dragging" on the way, and "edit" at the end.

const REACH = { mouse: 9, touch: 18 };
const STILL = 4;

function listenForEdits(plot, send) {
  plot.addEventListener("pointerdown", (down) => {
    if (!plot.layout.meta?.editable || down.button || !down.target.closest(".nsewdrag")) return;
    down.preventDefault();
    // The axes hold still during a drag, or the point would run from under the pointer.
    const { xaxis, yaxis } = plot._fullLayout;
    const box = down.target.getBoundingClientRect();
    const ranges = (plot.heldRanges = { xaxis: [...xaxis.range], yaxis: [...yaxis.range] });
    const along = ([low, high], share) => low + (high - low) * Math.min(1, Math.max(0, share));
    const place = (event) => ({
      x: along(ranges.xaxis, (event.clientX - box.left) / box.width),
      y: along(ranges.yaxis, (box.bottom - event.clientY) / box.height),
    });
    const row = rowAt(plot, (down.clientX - box.left) / plot.zoom, (down.clientY - box.top) / plot.zoom, REACH[down.pointerType] ?? REACH.touch);
    let isDrag = false;
    const over = new AbortController();
    const listen = (name, action) => window.addEventListener(name, action, { signal: over.signal });
    listen("pointermove", (event) => {
      isDrag ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > STILL;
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

function rowAt(plot, left, top, reach) {
  const { xaxis, yaxis } = plot._fullLayout;
  let nearest = { distance: reach, row: null };
  for (const { x, y, customdata } of plot._fullData.filter((trace) => trace.visible === true && trace.marker)) {
    customdata?.forEach((row, i) => {
      const distance = Math.hypot(xaxis.d2p(x[i]) - left, yaxis.d2p(y[i]) - top);
      if (distance < nearest.distance) nearest = { distance, row };
    });
  }
  return nearest.row;
}
