// What is typed in the editor is kept for as long as the tab: for each entry of its history, and as the latest draft.
const LATEST = "kb-draft";

function key() {
  if (!history.state) history.replaceState(`${LATEST}-${Math.random()}`, "");
  return history.state;
}

/** The draft of this entry of the history. With `orLatest`, the one last typed anywhere will do. */
export function readDraft(orLatest) {
  return JSON.parse(sessionStorage.getItem(key()) ?? (orLatest ? sessionStorage.getItem(LATEST) : null));
}

export function keepDraft(draft, isTyped) {
  for (const name of isTyped ? [key(), LATEST] : [key()]) sessionStorage.setItem(name, JSON.stringify(draft));
}
