// The SPARQL editor: the query, the table of its answer, and the downloads.
import { TSV, ask, columns, firstLines, term, whole } from "./answers.js";
import * as cm from "./codemirror.js";
import { keepDraft, readDraft } from "./drafts.js";
import { walkTable } from "./focus.js";

const MOST_ROWS = 1000;
const MOST_CHARACTERS = 20_000_000;
const LONGEST_CELL = 500;
const ROW_FORMATS = [
  { label: "CSV", ending: "csv", type: "text/csv" },
  { label: "TSV", ending: "tsv", type: TSV },
  { label: "JSON", ending: "json", type: "application/sparql-results+json" },
  { label: "XML", ending: "srx", type: "application/sparql-results+xml" },
];
const GRAPH_FORMATS = [
  { label: "Turtle", ending: "ttl", type: "text/turtle" },
  { label: "N-Triples", ending: "nt", type: "application/n-triples" },
  { label: "JSON-LD", ending: "jsonld", type: "application/ld+json" },
  { label: "RDF/XML", ending: "rdf", type: "application/rdf+xml" },
];

const [form, stop, status, downloads, answer] = ["editor", "stop", "status", "downloads", "answer"].map((id) =>
  document.getElementById(id),
);
const fields = document.getElementById("parameters");
const { prefixes, placePrefixes, nodePrefix, terms } = JSON.parse(form.dataset.settings);
const ENTITY_COLUMNS = ["iri", "entity", "person", "organization"];
const served = form.query.value;
const mistakes = new cm.Compartment();
let running;
let shown; // the request whose answer is on the page, and the formats in which that downloads

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** An IRI leads to this server's page about it, and never to itself. */
function cell(text, column) {
  const { kind, value, note } = term(text);
  const words = value.length > LONGEST_CELL ? `${value.slice(0, LONGEST_CELL)}…` : value;
  if (kind !== "iri") return element("td", { dir: "auto", title: note ?? "" }, words);
  const link = (page) => element("td", {}, element("a", { href: page + encodeURIComponent(value) }, words));
  if (placePrefixes.some((start) => value.startsWith(start))) return link("place?id=");
  if (value.startsWith(nodePrefix) && ENTITY_COLUMNS.includes(column)) return link("entity?id=");
  const [prefix, start] = Object.entries(prefixes).find(([, start]) => value.startsWith(start)) ?? [];
  if (prefix) return element("td", { title: value }, `${prefix}:${words.slice(start.length)}`);
  return /^(https?|file):/.test(value) ? link("document?url=") : element("td", {}, words);
}

function table([header, ...lines]) {
  const names = columns(header);
  const head = element("tr", {}, ...names.map((name) => element("th", {}, name)));
  const rows = lines.map((line) => element("tr", {}, ...line.split("\t").map((text, at) => cell(text, names[at]))));
  for (const wide of rows.flatMap((row) => [...row.cells]).filter((cell) => cell.textContent.length > 30)) {
    wide.className = "wide";
  }
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows));
}

/** Runs one request at a time, and says how it went: `work` returns the words for that. */
async function attempt(doing, work) {
  running?.abort();
  const own = (running = new AbortController());
  const say = (words, className = "") => running === own && Object.assign(status, { textContent: words, className });
  say(doing);
  stop.hidden = false;
  try {
    say(await work(own.signal));
  } catch (error) {
    const broken = "The connection to the server was lost.";
    if (own.signal.aborted) say("Stopped.");
    else say(error instanceof TypeError ? broken : error.message.replace(/^./, (first) => first.toUpperCase()), "note problem");
  }
  if (running === own) stop.hidden = true;
}

const request = () => new URLSearchParams([["query", editor.state.doc.toString()], ...new FormData(form)]);
const isStale = () => shown?.request !== String(request());

/** What is saved is the answer to the query as it stands, so an edited one is run first. */
function download({ label, ending, type }) {
  const save = async (signal) => {
    const parameters = request();
    if (isStale()) await run(parameters, signal);
    if (!shown.formats.some((format) => format.type === type)) return `This answer does not come as ${label}.`;
    const href = URL.createObjectURL(await whole(await ask(parameters, type, signal)));
    const name = `${form.dataset.name || "answer"}.${ending}`;
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    return `Saved the whole answer as ${name}.`;
  };
  return element("button", { onclick: () => areFieldsApplied() && attempt("Downloading…", save) }, label);
}

/** Marks the place that a message about the query's syntax names. Its column counts code points. */
function markMistake(message) {
  const [, number, column] = message.match(/not valid SPARQL: line (\d+), column (\d+)/) ?? [];
  if (!number) return;
  const line = editor.state.doc.line(Number(number));
  const before = [...line.text].slice(0, column - 1).join("");
  const from = line.from + before.length;
  const length = line.text.slice(before.length).match(/^(?:[?$]?[\p{L}\p{N}_:]+|.)/u)?.[0].length;
  const marks = length ? [cm.Decoration.mark({ class: "mistake" }).range(from, from + length)] : [];
  const effects = mistakes.reconfigure(cm.EditorView.decorations.of(cm.Decoration.set(marks)));
  editor.dispatch({ effects, selection: { anchor: from }, scrollIntoView: true });
  editor.focus();
}

async function run(parameters, signal) {
  shown = null;
  answer.hidden = true;
  downloads.replaceChildren();
  history.replaceState(history.state, "", `#${parameters}`); // so that it can be bookmarked and sent on
  remember(false);
  const started = performance.now();
  const response = await ask(parameters, `${TSV}, text/turtle`, signal).catch((error) => {
    if (String(parameters) === String(request())) markMistake(error.message);
    throw error;
  });
  const { lines, isWhole } = await firstLines(response, MOST_ROWS + 1, MOST_CHARACTERS);
  const isGraph = !response.headers.get("content-type").startsWith(TSV);
  const isTable = !isGraph && !["true", "false"].includes(lines[0]);
  shown = { request: String(parameters), formats: isGraph ? GRAPH_FORMATS : ROW_FORMATS };
  answer.replaceChildren(isTable ? table(lines) : element("pre", {}, lines.join("\n") || "No triples."));
  answer.hidden = false;
  walkTable(answer);
  downloads.append("Download ", ...shown.formats.map(download));
  remember(false);
  const count = lines.length - isTable;
  const amount = `${count.toLocaleString("en")} ${isTable ? "row" : "line"}${count === 1 ? "" : "s"}`;
  if (!isWhole) return `The first ${amount}. A download has the whole answer.`;
  return `${isTable ? amount : "Answered"} in ${((performance.now() - started) / 1000).toFixed(2)} s.`;
}

function complete(context) {
  const word = context.matchBefore(/[\w:?]*/);
  const options = terms.map((label) => ({ label }));
  return context.explicit || /^\w+:/.test(word.text) ? { from: word.from, options } : null;
}

/** Left to type over a selection, Chromium adds style attributes, which the content security policy refuses. */
function beforeinput({ inputType, data }, view) {
  if (inputType !== "insertText" || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

const editor = new cm.EditorView({
  doc: form.query.value,
  extensions: [
    cm.EditorView.cspNonce.of(form.dataset.nonce),
    cm.EditorView.contentAttributes.of({ "aria-label": "Query" }),
    cm.EditorView.domEventHandlers({ beforeinput }),
    cm.StreamLanguage.define(cm.sparql),
    cm.syntaxHighlighting(cm.classHighlighter),
    cm.EditorView.updateListener.of(onUpdate),
    mistakes.of([]),
    cm.lineNumbers(),
    cm.history(),
    cm.bracketMatching(),
    cm.autocompletion({ override: [complete], icons: false }),
    cm.keymap.of([{ key: "Mod-Enter", run: () => (form.requestSubmit(), true) }, ...cm.defaultKeymap, ...cm.historyKeymap]),
  ],
});
form.query.replaceWith(editor.dom);

/** Keeps the draft, and shows whether the answer and the fields still go with it. */
function remember(isTyped) {
  const query = editor.state.doc.toString();
  answer.classList.toggle("stale", isStale());
  if (fields) {
    fields.querySelector("fieldset").disabled = query !== served;
    document.getElementById("edited").hidden = query === served;
  }
  keepDraft({ query, claims: form.claims.checked, isAnswered: !isStale() }, isTyped);
}

function onUpdate({ docChanged, transactions }) {
  if (!docChanged) return;
  editor.dispatch({ effects: mistakes.reconfigure([]) });
  remember(!transactions.some((transaction) => transaction.isUserEvent("restore")));
}

/** A field that has been changed is applied first, which loads the page again. */
function areFieldsApplied() {
  const changed = [...(fields?.querySelectorAll("input:enabled") ?? [])].some((input) => input.value !== input.defaultValue);
  if (changed) fields.requestSubmit();
  return !changed;
}

/** The draft, or else the query after the # of the address. One from an address is not run: anyone may have sent it. */
function restore() {
  const linked = new URLSearchParams(location.hash.slice(1));
  const own = readDraft(false);
  const draft =
    own ?? (linked.has("query") ? { query: linked.get("query"), claims: linked.has("claims") } : readDraft(!form.dataset.name));
  if (draft) {
    form.claims.checked = draft.claims;
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: draft.query }, userEvent: "restore" });
  }
  if (draft ? own?.isAnswered : "run" in form.dataset) attempt("Running…", (signal) => run(request(), signal));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (areFieldsApplied()) attempt("Running…", (signal) => run(request(), signal));
});
form.claims.addEventListener("change", () => remember(true));
stop.addEventListener("click", () => running.abort());
addEventListener("hashchange", () => location.hash.startsWith("#query=") && restore());
addEventListener("pageshow", ({ persisted }) => persisted && fields?.reset()); // or Back would show the next values
restore();
