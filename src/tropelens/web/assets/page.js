// Scanning, correcting and downloading.

const CONTENT_POS = new Set(["NOUN", "VERB", "ADJ", "ADV", null]);
let current = null; // { id, name, documents, words, view }
let latestRequest = 0;

function tell(message, isProblem = false) {
  byId("status").textContent = message;
  byId("status").classList.toggle("problem", isProblem);
}

const reporting = (work) => async (...values) => {
  try {
    await work(...values);
  } catch (error) {
    tell(error.message, true);
  }
};

async function post(path, query, body, type = "application/json") {
  const request = { method: "POST", body, headers: { "Content-Type": type } };
  const reply = await fetch(`/api/${path}?${new URLSearchParams(query)}`, request).catch(() => {
    throw new Error("The server does not answer. Start it again with “tropelens serve”; your corrections are kept.");
  });
  if (!reply.ok) throw new Error((await reply.json().catch(() => ({}))).detail ?? reply.statusText);
  return reply;
}

function options(...names) {
  const form = new FormData(byId("form"));
  const given = names.map((name) => [name, form.get(name).trim()]).filter(([, value]) => value);
  return { all_words: true, ...Object.fromEntries(given) };
}

async function scan(name, ask) {
  const request = ++latestRequest;
  tell("Scanning…");
  const { documents, problems = [] } = await ask();
  const id = await storage.idOf(documents);
  await storage.keep(id, name, documents);
  if (request !== latestRequest) return listKept();
  if (location.hash !== `#${id}`) history.pushState(null, "", `#${id}`);
  await open();
  tell(problems.map((problem) => `Skipped: ${problem}`).join("\n"), true);
  byId("name").focus();
}

const scanText = reporting(async (text) => {
  if (!text.trim()) throw new Error("Paste a text first, or open a file.");
  const words = text.trim().split("\n", 1)[0].split(/\s+/, 8);
  const body = JSON.stringify({ text, ...options("threshold", "language") });
  await scan(words.slice(0, 7).join(" ").slice(0, 80) + (words.length > 7 ? "…" : ""),
    async () => ({ documents: [await (await post("scan", {}, body)).json()] }));
});

const scanFiles = reporting(async ([file, ...others]) => {
  if (others.length) throw new Error("Drop one file at a time, or a ZIP archive of several.");
  if (file.size > data.most_bytes) throw new Error(`${file.name} is over the limit of ${data.most_bytes >> 20} MiB.`);
  const query = { name: file.name, ...options("threshold", "language", "text_column", "encoding") };
  await scan(file.name, async () => (await post("scan-file", query, file, "application/octet-stream")).json());
});

const isShown = (word) => word.is_metaphor && (word.corrected || byId("all-words").checked || CONTENT_POS.has(word.pos));

// A word is a token with its explanation. Its label is the token's, so that a download has it.
function wordsOf(doc, number) {
  const explanations = new Map(doc.explanations.map((found) => [found.start, found]));
  const tokens = doc.sentences.flatMap((sentence) => sentence.tokens);
  return tokens.filter((token) => /[\p{L}\p{N}]/u.test(token.text)).map((token) => ({
    ...explanations.get(token.start), ...token,
    token, key: `${number}:${token.start}`, scanned: token.is_metaphor, predicted: token.score >= doc.threshold,
  }));
}

function applyLabels() {
  const { labels = {} } = storage.notes(current.id) ?? {};
  for (const word of current.words) {
    word.is_metaphor = word.token.is_metaphor = labels[word.key] ?? word.scanned;
    word.corrected = word.is_metaphor !== word.predicted;
  }
  const [{ model, threshold }] = current.documents;
  const metaphors = current.words.filter(isShown).length;
  const density = Math.round((1000 * metaphors) / Math.max(1, current.words.length));
  byId("summary").textContent = [
    `${counted(metaphors, "metaphor")} in ${counted(current.words.length, "word")} (${density} per 1,000)`,
    counted(current.words.filter((word) => word.corrected).length, "correction"),
    `model ${model}, threshold ${threshold}`,
  ].join(" · ");
  current.view?.repaint();
  listKept();
}

const correct = reporting((word, label) => {
  const { labels = {} } = storage.notes(current.id) ?? {};
  labels[word.key] = label === word.scanned ? undefined : label;
  storage.note(current.id, { labels });
  applyLabels();
});

async function open() {
  const id = location.hash.slice(1);
  const documents = storage.notes(id) && (await storage.documents(id));
  byId("result").hidden = !documents;
  current = null;
  if (!documents) return listKept();
  const shown = documents.map((doc, number) => ({ name: doc.name, text: doc.text, words: wordsOf(doc, number) }));
  current = { id, documents, words: shown.flatMap((doc) => doc.words) };
  byId("name").textContent = storage.notes(id).name;
  applyLabels();
  current.view = reader(byId("view"), shown, { correct, isShown });
}

function listKept() {
  const kept = storage.all();
  byId("kept").hidden = !kept.length;
  byId("kept-list").replaceChildren(...kept.map(({ id, name, labels }) => {
    const changes = Object.keys(labels).length;
    const forget = reporting(async () => {
      if (changes && !confirm(`Delete “${name}” and ${counted(changes, "correction")}?`)) return;
      await storage.forget(id);
      await open();
    });
    return el("li", {},
      el("a", { href: `#${id}` }, name),
      el("span", { class: "note" }, changes > 0 && counted(changes, "correction")),
      el("button", { class: "link", onclick: forget, "aria-label": `Delete ${name}` }, "Delete"));
  }));
}

byId("form").threshold.placeholder = data.threshold;
byId("form").onsubmit = (event) => {
  event.preventDefault();
  scanText(byId("input").value);
};
byId("choose").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  if (target.files.length) scanFiles([...target.files]);
  target.value = ""; // or the same file could not be chosen again with other options
};
byId("all-words").onchange = applyLabels;
byId("download").onclick = reporting(async () => {
  const query = { format: byId("format").value, all_words: byId("all-words").checked };
  const documents = current.documents.map(({ explanations, ...doc }) => doc);
  download(`metaphors.${query.format}`, await (await post("export", query, JSON.stringify({ documents }))).blob());
});

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") scanFiles([...event.dataTransfer.files]);
  });
}
addEventListener("hashchange", reporting(open));
addEventListener("storage", () => (current ? applyLabels() : listKept())); // from another tab
reporting(open)();
