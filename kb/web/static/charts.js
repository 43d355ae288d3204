// Charts of documents. Each bar is a link that narrows them to its value.
import { counted, draw } from "./drawing.js";
import { barX, barY, ruleY, text } from "./plot.js";

const LINK = { href: "href", title: (row) => `${row.label}: ${counted(row.count)}`, className: "stops" };
const MOST_PERIODS = 40;

function bars(rows, width) {
  const most = rows[0].count;
  const label = { y: "label", dy: -9, fontSize: 13, className: "labels" };
  return {
    height: 36 * rows.length,
    margin: 0,
    x: { axis: null, domain: [0, most] },
    y: { axis: null, type: "band", domain: rows.map((row) => row.label), padding: 0 },
    marks: [
      barX(rows, { y: "label", x: "count", insetTop: 20, insetBottom: 8, rx: 2, fill: "var(--shade-4)" }),
      text(rows, { ...label, text: "label", frameAnchor: "left", lineWidth: (width - 60) / 14, textOverflow: "ellipsis" }),
      text(rows, { ...label, text: "count", frameAnchor: "right" }),
      barX(rows, { ...LINK, y: "label", x1: 0, x2: most, fill: "transparent" }),
    ],
  };
}

/** Years or months. Those without documents keep their room, unless stray dates would then squeeze the others. */
function periods(rows, width) {
  const inYear = rows[0].label.includes("-") ? 12 : 1;
  const number = (label) => parseInt(label) * inYear + Number(label.split("-")[1] ?? 1) - 1;
  const name = (at) => (inYear > 1 ? `${Math.floor(at / 12)}-${String((at % 12) + 1).padStart(2, "0")}` : String(at));
  const x = (row) => number(row.label);
  const span = x(rows.at(-1)) - x(rows[0]) + 1;
  const domain = span > MOST_PERIODS ? rows.map(x) : Array.from({ length: span }, (_, index) => x(rows[0]) + index);
  const every = Math.ceil((domain.length * (inYear > 1 ? 70 : 48)) / width);
  const most = Math.max(...rows.map((row) => row.count));
  return {
    height: 190,
    marginLeft: 14 + 7 * most.toLocaleString("en").length,
    marginTop: 10,
    marginRight: 20,
    x: {
      type: "band",
      domain,
      label: null,
      padding: Math.max(0.1, 1 - (domain.length * 80) / width),
      tickFormat: name,
      ticks: domain.filter((_, index) => index % every === 0),
    },
    y: { label: null, grid: true, ticks: Math.min(4, most), tickFormat: ",d", tickSize: 0 },
    marks: [
      barY(rows, { x, y: "count", fill: "var(--shade-4)" }),
      ruleY([0]),
      barY(rows, { ...LINK, x, y1: 0, y2: most, fill: "transparent" }),
    ],
  };
}

for (const box of document.querySelectorAll(".chart")) {
  const rows = JSON.parse(box.dataset.bars ?? box.dataset.periods);
  draw(box, box.previousElementSibling.textContent, (width) => (box.dataset.bars ? bars : periods)(rows, width));
}
