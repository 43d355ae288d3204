// Asking the endpoint, and reading SPARQL's tab-separated results: https://www.w3.org/TR/sparql11-results-csv-tsv/
import { csvFormatRow } from "./dsv.js";

export const TSV = "text/tab-separated-values";
const ESCAPES = { t: "\t", n: "\n", r: "\r", b: "\b", f: "\f" };
const FORMULA_START = /^([\s\x00-\x1f]*[=+\-@＝＋－＠]|[\t\r])/;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$/;

/** The endpoint's answer. A refusal is thrown, with its reason. */
export async function ask(parameters, accept, signal) {
  const response = await fetch("sparql", { method: "POST", body: parameters, headers: { accept }, signal });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

/** An answer's first lines. Reading stops there, and that stops the query. */
export async function firstLines(response, most, mostCharacters) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [text, count] = ["", 0];
  while (count <= most && text.length < mostCharacters) {
    const { done, value } = await reader.read();
    if (done) return { lines: linesOf(text), isWhole: true };
    text += value;
    count += value.split("\n").length - 1;
  }
  await reader.cancel();
  return { lines: text.split("\n").slice(0, Math.min(count, most)), isWhole: false };
}

const linesOf = (text) => text.replace(/\n$/, "").split("\n");

/** A cell as its kind ("iri", "literal" or, for a number, a truth value or a blank node, "plain") and its value. */
export function term(cell) {
  if (cell.startsWith("<") && !cell.startsWith("<<")) return { kind: "iri", value: cell.slice(1, -1) };
  if (!cell.startsWith('"')) return { kind: "plain", value: cell };
  const end = cell.lastIndexOf('"');
  const value = cell.slice(1, end).replace(/\\(.)/g, (_, letter) => ESCAPES[letter] ?? letter);
  return { kind: "literal", value, note: cell.slice(end + 1) };
}

export const columns = (header) => header.split("\t").map((name) => name.replace(/^\?/, ""));

/** CSV in which text that a spreadsheet would run as a formula has an apostrophe in front, as in `kb stats`. */
export function spreadsheet(tsv) {
  const [header, ...lines] = linesOf(tsv);
  const isText = ({ kind, value, note }) => kind === "literal" && !(note.startsWith("^^") && NUMBER.test(value));
  const safe = (cell) => (isText(cell) && FORMULA_START.test(cell.value) ? `'${cell.value}` : cell.value);
  const rows = [columns(header), ...lines.map((line) => line.split("\t").map(term).map(safe))];
  return rows.map((row) => `${csvFormatRow(row) || '""'}\r\n`).join("");
}
