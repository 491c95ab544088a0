// Shows a view's HTML, changing only what differs. So charts are updated in place, and what the
// user has opened or scrolled stays as it is. `send(index, name, value)` reports a click.

function drawBlocks(host, html, send = () => {}) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const texts = [...template.content.querySelectorAll("[data-charts]")].map((placeholder) => {
    const text = placeholder.dataset.charts;
    placeholder.dataset.charts = "";
    return text;
  });
  morph(host, template.content);
  host.onclick = (event) => {
    if (event.target.matches("button.copy")) copyTable(event.target);
    else if (event.target.matches("button.pick")) send(0, "pick", Number(event.target.value));
    else followArrow(event);
  };
  host.querySelectorAll("[data-charts]").forEach((charts, index) => {
    drawCharts(charts, texts[index], (name, value) => send(index, name, value));
  });
}

// By the copy command, because navigator.clipboard is missing on plain HTTP.
function copyTable(button) {
  const { html, text, done, failed } = button.dataset;
  const fill = (event) => {
    event.clipboardData.setData("text/html", html);
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, true);
  getSelection().selectAllChildren(button.closest(".paper")); // Safari copies only with a selection
  button.nextElementSibling.textContent = document.execCommand("copy") ? done : failed;
  getSelection().removeAllRanges();
  document.removeEventListener("copy", fill, true);
}

// The arrow on a chart that is swiped belongs to the chart's holder.
function followArrow({ target }) {
  if (getComputedStyle(target, "::after").cursor !== "pointer" || !target.matches(".panel, .lab")) return;
  target.nextElementSibling.scrollIntoView({ behavior: "smooth", block: "nearest", inline: "start" });
}

function morph(old, fresh) {
  const wanted = [...fresh.children];
  // Words come and go around charts, and a chart must not be drawn anew for that.
  const kind = (element) => element.tagName + ("charts" in element.dataset ? " charts" : element.className);
  wanted.forEach((element, place) => {
    const match = [...old.children].slice(place).find((each) => kind(each) === kind(element));
    const isHolder = element.matches("div, details");
    if (!match || (!isHolder && match !== old.children[place])) return old.insertBefore(element, old.children[place] ?? null);
    while (old.children[place] !== match) old.children[place].remove();
    if ("charts" in element.dataset) return;
    if (isHolder) {
      match.style.cssText = element.style.cssText;
      morph(match, element);
    } else if (!match.isEqualNode(element)) match.replaceWith(element);
  });
  while (old.children.length > wanted.length) old.lastElementChild.remove();
}
