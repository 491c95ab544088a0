// Stores the visitor's list in this browser. Of its copy and the server's, the one edited later
// counts, so a new session gets the list, and so does a tab in which it was not edited.

const LIST = "logitlab list";

export default function ({ data, setTriggerValue }) {
  const compare = () => {
    try {
      const stored = JSON.parse(localStorage.getItem(LIST)) ?? { edited: 0 };
      if (stored.edited > data.edited) setTriggerValue("stored", stored);
      else if (stored.edited < data.edited) localStorage.setItem(LIST, JSON.stringify(data));
    } catch {
      // The browser's owner has turned storage off, so only the list's link and file keep it.
    }
  };
  window.onstorage = ({ key }) => key === LIST && compare();
  compare();
}
