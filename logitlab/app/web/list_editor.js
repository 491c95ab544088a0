// The editor of the visitor's list. An edit shows at once, and the whole list is sent after it, so
// that quick edits never wait for the server. widgets/drawing.py joins it to live.js.

const TYPING_PAUSE_MS = 400;
const ROW = `<input name="position" inputmode="numeric" autocomplete="off"><input name="title" autocomplete="off">
  <button name="up">↑</button><button name="down">↓</button><button name="remove">✕</button>
  <button name="open"></button><textarea name="words" rows="1"></textarea><small role="note"></small>`;

const partOf = (row, name) => row.querySelector(`[name=${name}]`);

function drawList(editor) {
  const { host, list, data } = editor;
  host.innerHTML = `<input name="list" autocomplete="off"><ol></ol>`;
  const [title, rows] = host.children;
  const label = data.labels.list;
  Object.assign(title, { value: list.title, maxLength: data.longest.title, placeholder: label, ariaLabel: label });
  rows.append(...list.items.map((item) => rowOf(item, data)));
  renumber(rows);
}

function rowOf(item, { labels, longest }) {
  const row = Object.assign(document.createElement("li"), { innerHTML: ROW, item });
  for (const name of ["position", "up", "down", "remove"]) Object.assign(partOf(row, name), { title: labels[name], ariaLabel: labels[name] });
  for (const name of ["title", "words"]) {
    const [own, usual] = [item.kept[name], item.usual[name]];
    Object.assign(partOf(row, name), { value: own || usual, placeholder: usual || labels[name], ariaLabel: labels[name], maxLength: longest[name] });
  }
  Object.assign(partOf(row, "open"), { textContent: `${item.origin} →`, title: item.origin });
  row.querySelector("small").textContent = item.note;
  return row;
}

function renumber(rows) {
  [...rows.children].forEach((row, place) => (partOf(row, "position").value = place + 1));
}

function sendList(editor) {
  const { host, list } = editor;
  editor.typing = clearTimeout(editor.typing);
  list.items = [...host.querySelectorAll("li")].map((row) => row.item);
  const file = JSON.stringify({ ...list, items: list.items.map((item) => item.kept) }).replace(/[\ud800-\udfff]/gu, "");
  editor.sentTo = editor.data.token;
  letGo(editor, (stamp) => editor.trigger("edit", { file, stamp }));
}

// Moves the rows around it instead, so that it keeps the focus.
function moveRow(row, place) {
  const rows = row.parentNode;
  const others = [...rows.children].filter((each) => each !== row);
  row.before(...others.slice(0, Math.max(0, place)).filter((each) => row.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING));
  row.after(...others.slice(Math.max(0, place)).filter((each) => row.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_PRECEDING));
  renumber(rows);
}

function onListClick(editor, { target }) {
  if (!target.matches("button")) return;
  const row = target.closest("li");
  const rows = row.parentNode;
  const place = [...rows.children].indexOf(row);
  if (target.name === "open") {
    if (editor.typing) sendList(editor);
    window.pushPage(null, "", location.href); // for Back, since the stop's address replaces this one
    return editor.trigger("open", place + 1);
  }
  if (target.name === "remove") {
    const neighbour = row.nextElementSibling ?? row.previousElementSibling;
    if (neighbour) partOf(neighbour, "remove").focus({ preventScroll: true });
    row.remove();
    renumber(rows);
  } else moveRow(row, place + (target.name === "up" ? -1 : 1));
  sendList(editor);
}

function onListInput(editor, { target }) {
  const { name, value } = target;
  if (name === "position") return;
  const item = target.closest("li")?.item;
  // Left as they are, the app's own words stay the app's, and follow the reader's language.
  if (item) item.kept[name] = value === item.usual[name] ? "" : value;
  else editor.list.title = value;
  clearTimeout(editor.typing);
  editor.typing = setTimeout(sendList, TYPING_PAUSE_MS, editor);
}

function onListChange(editor, { target }) {
  if (target.name === "position") {
    const place = parseInt(target.value) - 1;
    if (Number.isNaN(place)) return renumber(target.closest("ol"));
    moveRow(target.closest("li"), place);
  }
  sendList(editor);
}

function buildEditor(parent) {
  const host = parent.appendChild(document.createElement("div"));
  const editor = (host.editor = { host, sent: 0 });
  host.className = "lab-list";
  host.onclick = (event) => onListClick(editor, event);
  host.oninput = (event) => onListInput(editor, event);
  host.onchange = (event) => onListChange(editor, event);
  host.addEventListener("focusin", ({ target }) => target.name === "position" && target.select());
  return editor;
}

function drawListEditor({ parentElement, data, setTriggerValue }) {
  const editor = parentElement.querySelector(":scope > .lab-list")?.editor ?? buildEditor(parentElement);
  const isSameLanguage = editor.data?.labels.list === data.labels.list;
  Object.assign(editor, { data, trigger: setTriggerValue });
  if (editor.typing || (editor.sentTo === data.token && data.applied < editor.sent)) return;
  if (isSameLanguage && JSON.stringify(editor.list) === JSON.stringify(data.list)) return;
  editor.list = structuredClone(data.list);
  drawList(editor);
}
