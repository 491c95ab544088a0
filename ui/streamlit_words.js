// Replaces Streamlit's own words, only in places that hold none of the user's. What it wrote is
// remembered beside the English, so that switching back restores it.

const withTestId = (...ids) => ids.map((id) => `[data-testid="${id}"]`);
const PLACES = [
  ...withTestId("stFileUploaderDropzone", "InputInstructions", "stTooltipErrorContent"),
  ...withTestId("stMainMenuList", "stSkipToContent"),
  '[data-testid="stNumberInput"] [role="alert"]',
  '[data-key="__select_all__"], [data-key="__select_matches__"], [data-key="__creatable__"]',
  '[role="listbox"][data-empty]',
].join();
const USERS_OWN = withTestId("stFileChipName").join();
const ICON_BUTTONS = "button[aria-label]:not(.lab *)";

const words = (window.labWords ??= { rules: [], written: new WeakMap() });

function ruleOf([english, translated]) {
  const pattern = english.replace(/[.+]/g, "\\$&").replace(/{(\w+)}/g, (_, name) => `(?<${name}>.+)`);
  return [new RegExp(`^(?:Error: )?${pattern}$`), translated.replace(/{(\w+)}/g, (_, name) => `$<${name}>`)];
}

// For a text node or an attribute.
function translate(node) {
  const last = words.written.get(node);
  const english = last?.text === node.nodeValue ? last.english : node.nodeValue;
  const rule = words.rules.find(([pattern]) => pattern.test(english));
  const text = rule ? english.replace(...rule) : english;
  if (text === node.nodeValue) return;
  words.written.set(node, { english, text });
  node.nodeValue = text;
}

function translatePage() {
  for (const place of document.querySelectorAll(PLACES)) {
    const texts = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      if (!texts.currentNode.parentElement.closest(USERS_OWN)) translate(texts.currentNode);
    }
  }
  for (const button of document.querySelectorAll(ICON_BUTTONS)) translate(button.getAttributeNode("aria-label"));
}

export default function ({ data }) {
  words.rules = data.map(ruleOf);
  words.watcher ??= new MutationObserver((changes) => {
    if (changes.some(({ target }) => !target.parentElement?.closest(".lab-view, .lab-slider"))) translatePage();
  });
  translatePage();
  if (data.length) words.watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
  else words.watcher.disconnect();
}
