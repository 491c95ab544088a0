// Replaces Streamlit's own words, only in places that hold none of the user's. What it wrote is
// remembered beside the English, so that switching back restores it. Streamlit also gives a
// control its label's Markdown as an accessible name, so the escapes of logitlab/app/text.py are undone there.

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
const MARKDOWN_NAMES = `:is(input, textarea, [role=radiogroup], [role=toolbar], [role=group], [role=dialog], [role=listbox], [role=progressbar],
  [data-testid=stFileUploaderDropzone])[aria-label]:not(.lab-view *, .lab-slider *)`;
const ESCAPES = /\\([!-/:-@[-`{-~])|(`+) (\S+) \2/g;

const words = (window.labWords ??= { rules: [], written: new WeakMap() });

function ruleOf([english, translated]) {
  const pattern = english.replace(/[.+]/g, "\\$&").replace(/{(\w+)}/g, (_, name) => `(?<${name}>.+)`);
  return [new RegExp(`^(?:Error: )?${pattern}$`), translated.replace(/{(\w+)}/g, (_, name) => `$<${name}>`)];
}

function translated(english) {
  const rule = words.rules.find(([pattern]) => pattern.test(english));
  return rule ? english.replace(...rule) : english;
}

const unescaped = (markdown) => markdown.replace(ESCAPES, "$1$3");

// Sets a text node or an attribute to what `change` makes of its English.
function rewrite(node, change) {
  const last = words.written.get(node);
  const english = last?.text === node.nodeValue ? last.english : node.nodeValue;
  const text = change(english);
  if (text === node.nodeValue) return;
  words.written.set(node, { english, text });
  node.nodeValue = text;
}

function translatePage() {
  for (const place of document.querySelectorAll(PLACES)) {
    const texts = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      if (!texts.currentNode.parentElement.closest(USERS_OWN)) rewrite(texts.currentNode, translated);
    }
  }
  for (const button of document.querySelectorAll(ICON_BUTTONS)) rewrite(button.getAttributeNode("aria-label"), translated);
}

function mendNames() {
  for (const control of document.querySelectorAll(MARKDOWN_NAMES)) rewrite(control.getAttributeNode("aria-label"), unescaped);
}

export default function ({ data }) {
  words.rules = data.map(ruleOf);
  words.watcher ??= new MutationObserver((changes) => {
    if (changes.every(({ target }) => target.parentElement?.closest(".lab-view, .lab-slider"))) return;
    if (words.rules.length) translatePage();
    mendNames();
  });
  translatePage();
  mendNames();
  words.watcher.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ["aria-label"] });
}
