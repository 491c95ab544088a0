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
    if (event.target.matches("button.copy")) copyFrom(event.target);
    else if (event.target.matches("button.pick")) send(0, "pick", Number(event.target.value));
    else followArrow(event);
  };
  host.addEventListener("held", heldClick);
  host.querySelectorAll("[data-charts]").forEach((charts, index) => {
    drawCharts(charts, texts[index], (name, value) => send(index, name, value));
  });
}

// The app holds a click back while an edit is on its way. `detail` promises the button it is made on.
function heldClick({ target, detail }) {
  if (target.matches("button.copy") && window.ClipboardItem) reserveClipboard(formatsOf(target), detail);
}

const DATA_NAMES = { "text/html": "html", "text/plain": "text" };

// The clipboard's formats that a button holds, each with the name of its data attribute.
function formatsOf(button) {
  return Object.entries(DATA_NAMES).filter(([, name]) => name in button.dataset);
}

// By the copy command, because navigator.clipboard is missing on plain HTTP.
function copyFrom(button) {
  const { done, failed } = button.dataset;
  const fill = (event) => {
    for (const [type, name] of formatsOf(button)) event.clipboardData.setData(type, button.dataset[name]);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, true);
  getSelection().selectAllChildren(button.closest("div")); // Safari copies only with a selection
  button.hasCopied = document.execCommand("copy");
  button.nextElementSibling.textContent = button.hasCopied ? done : failed;
  getSelection().removeAllRanges();
  document.removeEventListener("copy", fill, true);
}

// The copy command is refused long after a click, but a write that began with the click may wait.
function reserveClipboard(formats, coming) {
  const refused = coming.then((button) => (button && !button.hasCopied ? button : Promise.reject()));
  const blob = (name, type) => refused.then((button) => new Blob([button.dataset[name]], { type }));
  const parts = Object.fromEntries(formats.map(([type, name]) => [type, blob(name, type)]));
  Promise.all([refused, navigator.clipboard.write([new ClipboardItem(parts)]), ...Object.values(parts)])
    .then(([button]) => (button.nextElementSibling.textContent = button.dataset.done), () => {});
}

// The arrow on a chart that is swiped belongs to the chart's holder.
function followArrow({ target }) {
  if (getComputedStyle(target, "::after").cursor !== "pointer" || !target.matches(".panel, .lab")) return;
  target.nextElementSibling.scrollIntoView({ behavior: "smooth", block: "nearest", inline: "start" });
}

// Makes the children of `old` equal to those of `fresh`, keeping the elements that it can.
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
    if (element.matches(".columns")) patchNode(match, element);
    else if (isHolder) {
      match.style.cssText = element.style.cssText;
      morph(match, element);
    } else if (!match.isEqualNode(element)) match.replaceWith(element);
  });
  while (old.children.length > wanted.length) old.lastElementChild.remove();
}

// Makes `old` equal to `fresh` and keeps every input, so that no focus, click or open menu is lost.
function patchNode(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName || !old.attributes) return old.replaceWith(fresh);
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !["open", "hidden"].includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const [present, wanted] = [[...old.childNodes], [...fresh.childNodes]];
  wanted.forEach((node, place) => (present[place] ? patchNode(present[place], node) : old.append(node)));
  present.slice(wanted.length).forEach((node) => node.remove());
}
