// What the charts and the map share.
import { caption, walk } from "./focus.js";
import { plot } from "./plot.js";

export const counted = (count) => `${count.toLocaleString("en")} document${count === 1 ? "" : "s"}`;

/** Draws the plot that `options(width)` describes, and again whenever the box's width changes. */
export function draw(box, label, options) {
  let drawnAt = 0;
  const line = Object.assign(document.createElement("p"), { className: "caption" });
  box.after(line);
  caption(box, "a", line, (link) => link.ariaLabel);
  new ResizeObserver(([{ contentRect }]) => {
    const width = Math.floor(contentRect.width);
    if (!width || width === drawnAt) return;
    drawnAt = width;
    const svg = plot({ width, ...options(width) });
    svg.querySelector("style").remove(); // the content security policy would refuse it
    svg.role = "group";
    svg.tabIndex = -1; // Chromium makes a Tab stop of any SVG element that listens for focus
    svg.ariaLabel = `${label}. The arrow keys move between its links.`;
    for (const link of svg.querySelectorAll("a")) link.ariaLabel = link.textContent;
    for (const link of svg.querySelectorAll("a")) link.tabIndex = -1; // places without documents are left to the pointer
    walk(svg, [...svg.querySelectorAll(".stops a")]);
    requestAnimationFrame(() => box.replaceChildren(svg));
  }).observe(box);
}
