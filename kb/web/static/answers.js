// Asking the server, and reading SPARQL's tab-separated results: https://www.w3.org/TR/sparql11-results-csv-tsv/

export const TSV = "text/tab-separated-values";
const ESCAPES = { t: "\t", n: "\n", r: "\r", b: "\b", f: "\f" };
const LONGEST_REASON = 4000;

/** The server's answer. A refusal is thrown, with its reason. */
export async function ask(parameters, accept, signal) {
  const response = await fetch("query", { method: "POST", body: parameters, headers: { accept }, signal });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

/** An answer that the server had to stop ends in the mark that its header gave, and the reason. */
function checkEnd(response, end) {
  const [, reason] = end.split(response.headers.get("kb-cut-mark"));
  if (reason) throw new Error(reason);
}

/** An answer's first lines. Reading stops there, and that stops the query. */
export async function firstLines(response, most, mostCharacters) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [text, count] = ["", 0];
  while (count <= most && text.length < mostCharacters) {
    const { done, value } = await reader.read();
    if (done) {
      checkEnd(response, text.slice(-LONGEST_REASON));
      return { lines: linesOf(text), isWhole: true };
    }
    text += value;
    count += value.split("\n").length - 1;
  }
  await reader.cancel();
  return { lines: text.split("\n").slice(0, Math.min(count, most)), isWhole: false };
}

export async function whole(response) {
  const blob = await response.blob();
  checkEnd(response, await blob.slice(-LONGEST_REASON).text());
  return blob;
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
