// Fits a figure to its room, which is {width, height} in pixels.

function fitted(figure, room) {
  const { layout } = figure;
  if (layout.width) return figure; // drawn to the pixel, so it scrolls instead
  const width = Math.max(room.width, layout.meta?.narrowest ?? 100);
  return { ...figure, layout: { ...layout, width, height: Math.min(layout.height, room.height) } };
}
