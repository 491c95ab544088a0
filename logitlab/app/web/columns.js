// The table of columns. An edit shows at once, and waits in a queue until the server has applied it.
// Each message holds the whole queue, because Streamlit may deliver only the last of several.

const MENU_KEYS = /^(Arrow|Page|Home|End)/;
const rowsOf = (table) => [...table.querySelector("tbody").rows];
const nameOf = (row) => JSON.parse(row.dataset.column);
const boxOf = (row) => row.querySelector("input");
const roleOf = (row) => row.querySelector("[name=role]");
const hasSpecialRole = (row) => !["predictor", "left out"].includes(roleOf(row).value);
const canBeTicked = (row) => !row.hidden && !boxOf(row).disabled;

// Called after each drawing. `applied` is the id of the last edit that the server has seen.
function syncColumns(host, { applied, refusal }, send) {
  const table = host.querySelector(".columns");
  if (!table) return;
  if (table.edits?.file !== table.dataset.file) table.edits = { file: table.dataset.file, queue: [], ticks: new Map(), id: 0 };
  const { edits } = table;
  if (edits.queue.some(({ id }) => id <= applied)) edits.refusal = refusal;
  edits.queue = edits.queue.filter(({ id }) => id > applied);
  edits.send = send;
  Object.assign(table, { onclick: onColumnsClick, onchange: onColumnsChange, onkeydown: onColumnsKey });
  table.querySelector("[type=search]").oninput = () => showEdits(table);
  showEdits(table);
}

function enqueue({ edits }, edit) {
  edits.id = Math.max(Date.now(), edits.id + 1);
  edits.queue.push({ id: edits.id, ...edit });
  edits.refusal = "";
  edits.send([...edits.queue]);
}

// Sets the inputs to the server's values with the waiting edits on top, and narrows the rows by name.
function showEdits(table) {
  const { edits } = table;
  const ticks = new Map([...edits.queue.flatMap((edit) => edit.ticks ?? []), ...edits.ticks]);
  const wanted = table.querySelector("[type=search]").value.trim().normalize().toLowerCase();
  for (const row of rowsOf(table)) {
    const [name, box] = [nameOf(row), boxOf(row)];
    row.hidden = !name.normalize().toLowerCase().includes(wanted);
    box.checked = !box.disabled && (ticks.get(name) ?? box.defaultChecked);
    for (const menu of row.querySelectorAll("select")) {
      let { value } = edits.queue.findLast((edit) => edit.column === name && edit.action === menu.name) ?? menu.querySelector("[selected]");
      if (ticks.has(name) && ["predictor", "left out"].includes(value)) value = box.checked ? "predictor" : "left out";
      if (menu.value !== value) menu.value = value;
    }
  }
  // A model needs a predictor, so ticks that leave none are kept back until there is one.
  const count = table.querySelectorAll("tbody input:checked").length;
  if (count && edits.ticks.size) {
    enqueue(table, { action: "tick", ticks: [...edits.ticks] });
    edits.ticks.clear();
  }
  table.querySelector("[name=ticked]").value = table.dataset.ticked.replace("{count}", count);
  table.querySelector("[name=message]").value = edits.refusal || (edits.ticks.size ? table.dataset.empty : "");
}

function tickRows(table, rows, isTicked) {
  for (const row of rows.filter(canBeTicked)) table.edits.ticks.set(nameOf(row), isTicked(row));
  showEdits(table);
}

function onColumnsClick(event) {
  const { target, currentTarget: table, shiftKey } = event;
  const [rows, row, button] = [rowsOf(table), target.closest("tbody tr"), target.closest("button")];
  // A click on the name is taken here, because Firefox does not pass a shift-click on to the box.
  if (target.closest("label")) {
    const isBox = target === boxOf(row);
    if (!isBox) event.preventDefault(), boxOf(row).focus();
    const isTicked = boxOf(row).checked === isBox;
    const ends = [row, shiftKey && table.edits.anchor?.isConnected ? table.edits.anchor : row].map((each) => rows.indexOf(each));
    table.edits.anchor = row;
    const range = rows.slice(Math.min(...ends), Math.max(...ends) + 1);
    tickRows(table, range.filter((each) => each === row || !isTicked || !hasSpecialRole(each)), () => isTicked);
  } else if (button?.name === "all") tickRows(table, rows.filter((each) => !hasSpecialRole(each)), () => true);
  else if (button?.name === "none") tickRows(table, rows, () => false);
  else if (button?.name === "default") tickRows(table, rows, (each) => "default" in each.dataset);
  else if (button) enqueue(table, { action: "offer", value: JSON.parse(button.value) });
}

function onColumnsChange({ target, currentTarget: table }) {
  if (!target.matches("select")) return;
  const column = nameOf(target.closest("tr"));
  if (target.name === "role") table.edits.ticks.delete(column);
  enqueue(table, { action: target.name, column, value: target.value });
  showEdits(table);
}

function onColumnsKey(event) {
  const { target, currentTarget: table, key } = event;
  if (target.matches("select") && MENU_KEYS.test(key) && target.showPicker) {
    event.preventDefault(); // in a closed menu, the arrows would apply every role on the way
    target.showPicker();
  } else if (target.type === "checkbox" && (key === "ArrowUp" || key === "ArrowDown")) {
    event.preventDefault();
    const boxes = rowsOf(table).filter(canBeTicked).map(boxOf);
    boxes[boxes.indexOf(target) + (key === "ArrowUp" ? -1 : 1)]?.focus();
  }
}
