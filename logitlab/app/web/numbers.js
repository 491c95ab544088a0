// A browser's number box silently drops a comma or a true minus sign, so that 0,3 would be 3. This
// reads them as logitlab/kit/controls.py does.

const THOUSANDS = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
const TAKES_COMMAS = (0.5).toLocaleString(navigator.language).includes(",");

function typed(event) {
  const box = event.target;
  if (box.type !== "number" || !/[,−]/.test(event.data ?? "")) return;
  event.preventDefault();
  let text = event.data.replace("−", "-");
  if (!TAKES_COMMAS) {
    settleComma(box);
    box.hasComma = text === ",";
    text = text.replaceAll(",", THOUSANDS.test(text) ? "" : ".");
  }
  document.execCommand("insertText", false, text);
}

// Only what follows a typed comma shows whether it parted thousands.
function settleComma(box) {
  if (box.hasComma && /^-?[1-9]\d*\.\d{3}$/.test(box.value)) {
    // Past React's own setter, which would take the value for no change.
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(box, box.value.replace(".", ""));
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
  box.hasComma = false;
}

if (!window.labReadsCommas) {
  window.labReadsCommas = true;
  window.addEventListener("beforeinput", (event) => (event.data === "." ? settleComma(event.target) : typed(event)), true);
  window.addEventListener("keydown", ({ key, target }) => key === "Enter" && settleComma(target), true);
  window.addEventListener("blur", ({ target }) => settleComma(target), true);
}
