// What a mouse gets from hovering and pointing, for the keyboard and for fingers.
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

const stepOf = (event) => (event.altKey || event.shiftKey || event.ctrlKey || event.metaKey ? 0 : STEPS[event.key]);

/** Makes some elements one stop for the Tab key, within which the arrows move. */
export function walk(box, stops) {
  const visible = () => stops.filter((stop) => !stop.closest("details:not([open])"));
  let current;
  const choose = (stop) => {
    if (current) current.tabIndex = -1;
    if ((current = stop)) current.tabIndex = 0;
  };
  for (const stop of stops) stop.tabIndex = -1;
  choose(visible()[0]);
  box.addEventListener("toggle", () => visible().includes(current) || choose(visible()[0]), true);
  box.addEventListener("focusin", ({ target }) => stops.includes(target) && choose(target));
  box.addEventListener("keydown", (event) => {
    if (!stepOf(event) || !stops.includes(event.target)) return;
    event.preventDefault();
    const open = visible();
    open.at((open.indexOf(event.target) + stepOf(event)) % open.length).focus();
  });
}

/** Makes a table's box its only stop for the Tab key. The arrows move between its cells, and the links in them. */
export function walkTable(box) {
  const stopsOf = (cell) => (cell.querySelector("a") ? [...cell.querySelectorAll("a")] : [cell]);
  const rows = [...box.querySelectorAll("tbody tr")];
  const stops = rows.flatMap((row) => [...row.cells].flatMap(stopsOf));
  for (const stop of stops) stop.tabIndex = -1;
  box.onkeydown = (event) => {
    const step = stepOf(event);
    if (!step || !stops.length) return;
    event.preventDefault();
    const cell = event.target.closest("td");
    if (!cell) return stops[0].focus();
    const shown = stops.filter((stop) => stop.offsetParent);
    if (!["ArrowUp", "ArrowDown"].includes(event.key)) return shown[shown.indexOf(event.target) + step]?.focus();
    const cells = [...(rows[rows.indexOf(cell.parentElement) + step]?.cells ?? [])];
    const next = cells.slice(0, cell.cellIndex + 1).findLast((other) => other.offsetParent);
    if (next) stopsOf(next)[0].focus();
  };
}

/** Says in `line` what is focused or pointed at. A finger's first tap only does that, and its second follows the link. */
export function caption(box, selector, line, describe) {
  let [isFinger, tapped] = [false, null];
  const show = ({ target }) => {
    const item = target.closest(selector);
    if (!item) return;
    const href = target.closest("a")?.getAttribute("href");
    line.replaceChildren(describe(item));
    if (href && isFinger) line.append(" · ", Object.assign(document.createElement("a"), { href, textContent: "Open" }));
    line.hidden = false;
  };
  line.ariaLive = "polite";
  box.addEventListener("focusin", show);
  box.addEventListener("pointerover", (event) => {
    isFinger = event.pointerType === "touch";
    show(event);
  });
  box.addEventListener("click", (event) => {
    const item = event.target.closest(selector);
    if (!isFinger || !event.detail || !item || item === tapped) return;
    event.preventDefault();
    tapped = item;
    show(event);
  });
}
