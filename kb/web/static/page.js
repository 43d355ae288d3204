// What every page does with its tables, its marked text and what stands beside its documents.
import { caption, walk, walkTable } from "./focus.js";

for (const box of document.querySelectorAll(".scroll")) walkTable(box);

for (const text of document.querySelectorAll(".marked")) {
  walk(text, [...text.querySelectorAll("mark")].map((mark) => mark.querySelector("a") ?? mark));
  caption(text, "mark", text.nextElementSibling, (mark) => `“${mark.textContent}” · ${mark.title}`);
}

const wide = matchMedia("(width > 56rem)"); // as in site.css
function unfold() {
  for (const part of document.querySelectorAll(".beside")) part.open = wide.matches;
}
wide.addEventListener("change", unfold);
unfold();
