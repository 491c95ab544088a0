// Streamlit adds a history entry for each query string, so Back would retrace every slider move.
// It also writes the next page's query before its path, so the entry being left is put right.
window.pushPage ??= history.pushState.bind(history);
history.pushState = (state, title, url) => {
  if (new URL(url, location.href).pathname === location.pathname) return history.replaceState(state, title, url);
  const query = window.pageQueries?.[location.pathname.split("/").pop()];
  if (query !== undefined) history.replaceState(state, title, location.pathname + (query && `?${query}`));
  window.pushPage(state, title, url);
};
