// Keeps one history entry for each page. Streamlit adds one for each query string, so Back would
// retrace every slider move. It also writes the next page's query before its path, so the entry
// being left is put right.
window.pushPage ??= history.pushState.bind(history);
history.pushState = (state, title, url) => {
  const goal = new URL(url, location.href);
  if (goal.pathname === location.pathname) {
    // A link to another stop does count as a page, except in a frame, whose history is its site's.
    const [from, to] = [location, goal].map(({ search }) => new URLSearchParams(search));
    const isOtherStop = window.event?.type === "click" && !from.has("embed") && ["lesson", "list", "stop"].some((key) => from.get(key) !== to.get(key));
    return isOtherStop ? window.pushPage(state, title, url) : history.replaceState(state, title, url);
  }
  const query = window.pageQueries?.[location.pathname.split("/").pop()];
  if (query !== undefined) history.replaceState(state, title, location.pathname + (query && `?${query}`));
  window.pushPage(state, title, url);
};
