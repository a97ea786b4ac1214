// The sections of a report.

const CONTEXT_CHARACTERS = 80;
const documents = data.documents;

// A view of one stored row. Its values are looked up when needed, so that a large report opens quickly.
class Mark {
  static {
    data.fields.forEach((field, index) => Object.defineProperty(this.prototype, field, {
      get() { return index < 2 ? this.row[index] : data.values[this.row[index]]; },
    }));
  }
  constructor(doc, row) {
    this.document = doc;
    this.row = row;
  }
  get is_metaphor() { return true; }
  get doc() { return this.document.name; }
  get group() { return this.document.group; }
  get text() { return this.#part(this.start, this.end); }
  get left() { return this.#part(this.start - CONTEXT_CHARACTERS, this.start); }
  get right() { return this.#part(this.end, this.end + CONTEXT_CHARACTERS); }
  #part(start, end) { return slice(this.document, start, end).replace(/\s+/g, " ").trim(); }
}

for (const doc of documents) doc.words = doc.marks.map((mark) => new Mark(doc, mark));
const marks = documents.flatMap((doc) => doc.words);
const has = (name) => data.tables[name]?.rows.length > 0;
const link = (text, onclick) => el("button", { class: "link", onclick }, text);
const pair = (...blocks) => el("div", { class: "pair" }, blocks);
const textBox = el("div");
const text = reader(textBox, documents);

const distinct = (name, field) => [...new Set(records(name).map((row) => row[field]))];
const chooser = (label, any, values) => el("select", { "aria-label": label, hidden: !values.length },
  any && el("option", { value: "" }, any), values.map((value) => el("option", { value }, value)));

// The concordance

const filters = {
  query: el("input", { type: "search", "aria-label": "Search the concordance", placeholder: "Search" }),
  scope: el("select", { "aria-label": "Where to search" },
    el("option", { value: "word" }, "in the metaphor"),
    el("option", { value: "lemma" }, "as a whole lemma"),
    el("option", { value: "line" }, "anywhere in the line")),
  group: chooser("Group", `Any ${data.by}`, distinct("density_by_group", "group")),
  source_domain: chooser("Source domain", "Any source", distinct("source_domains", "source_domain").sort()),
  target_domain: chooser("Target domain", "Any target", distinct("target_domains", "target_domain").sort()),
};

function search() {
  const query = filters.query.value.trim().toLowerCase();
  const matches = {
    word: (mark) => mark.lemma.includes(query) || mark.text.toLowerCase().includes(query),
    lemma: (mark) => mark.lemma === query,
    line: (mark) => `${mark.left} ${mark.text} ${mark.right}`.toLowerCase().includes(query),
  }[filters.scope.value];
  const chosen = ["group", "source_domain", "target_domain"].map((field) => [field, filters[field].value]);
  const fits = (mark) => chosen.every(([field, value]) => !value || mark[field] === value);
  concordance.show(marks.filter((mark) => fits(mark) && (!query || matches(mark))));
}

// A column whose cells lead to their lines in the concordance.
function leading(title, field) {
  const follow = (row) => {
    const wanted = { ...row, query: row.lemma, scope: row.lemma ? "lemma" : "word" };
    for (const [name, control] of Object.entries(filters)) control.value = wanted[name] ?? "";
    search();
    byId("lines").scrollIntoView();
    filters.scope.focus({ preventScroll: true });
  };
  return { title, field, kind: "name", show: (row) => link(row[field], () => follow(row)) };
}

const concordance = table("concordance", {
  title: "Every metaphor in its context",
  note: "Sort by novelty for the most striking. A word leads to its place in the text.",
  above: el("div", { class: "controls", role: "search", oninput: search }, Object.values(filters)),
  rows: marks,
  first: 15,
  fields: ["doc", ...(data.by ? ["group"] : []), "start", "end", "left", "text", "right", "lemma", "pos", "score",
    "partner", "source_domain", "target_domain", "novelty", "signal"],
  columns: [
    { title: "", kind: "left", show: (mark) => el("div", {}, el("span", {}, mark.left)) },
    { title: "Metaphor", field: "lemma", kind: "keyword", show: (mark) => link(mark.text, () => text.open(mark.document, mark)) },
    { title: "", kind: "right", show: (mark) => el("div", {}, mark.right) },
    has("source_domains") && minor({ title: "Source", field: "source_domain", kind: "name soft" }),
    minor(decimal("Novelty", "novelty", 2)),
    documents.length > 1 && minor({ title: "Document", field: "doc", kind: "name soft" }),
  ].filter(Boolean),
});

// Density

function densities(name, title, first, options = {}) {
  const rows = records(name).map((row, index) => ({ ...row, index }));
  const interval = ({ low, high }) => `${low.toFixed(1)}–${high.toFixed(1)}`;
  const columns = [
    { kind: "name", ...first },
    bars(rows, "per_1000"),
    decimal("Per 1,000", "per_1000"),
    { title: "95% interval", kind: "number soft", show: interval },
    minor(whole("Words", "words")),
  ];
  return has(name) && table(name, { title, rows, columns, ...options });
}

function overTime() {
  const rows = records("density_by_date");
  if (rows.length < 2) return null;
  const [unit] = data.tables.density_by_date.columns;
  return densities("density_by_date", `By ${unit}`, { title: "Date", field: unit }, {
    note: "The dashed line is the whole corpus.",
    above: timeChart(rows, unit),
    first: 4,
  });
}

const density = [pair(
  densities("density_by_group", `By ${data.by}`, leading("Group", "group"),
    { note: "Metaphors per 1,000 words, with 95% intervals." }),
  overTime(),
  densities("density_by_pos", "By part of speech",
    { title: "Part of speech", field: "pos", show: (row) => POS_NAMES[row.pos] ?? row.pos },
    { note: "Metaphors per 1,000 words of that kind." }),
  densities("density_by_document", "By document",
    { title: "Document", field: "doc", show: (row) => link(row.doc, () => text.open(documents[row.index])) },
    { note: "A name leads to the text.", first: 4 }),
)];

// Metaphors and their domains

function frequencies(name, title, note, firsts, ...rest) {
  const rows = records(name);
  const columns = [...firsts, bars(rows, "metaphors"), whole("Count", "metaphors"), ...rest];
  return has(name) && table(name, { title, note, rows, columns, first: 10 });
}

const words = (title, field) => minor({ title, kind: "name soft", show: (row) => row[field] });
const [source, target] = [leading("Source", "source_domain"), leading("Target", "target_domain")];
const top = [frequencies("top_metaphors", "The most frequent", "Each leads to its lines in the concordance.",
  [leading("Lemma", "lemma")], decimal("% of its uses", "percent_of_uses", 0),
  minor(whole("Documents", "documents")), words("Most often applied to", "applied_to"))];

const assigned = records("source_domains").reduce((sum, row) => sum + row.metaphors, 0);
const domains = has("source_domains") && [
  pair(
    frequencies("source_domains", "Source domains", `What the words are borrowed from; known for ${count(assigned)} of them.`,
      [source], words("Commonest words", "examples")),
    frequencies("target_domains", "Target domains", "What they are used to talk about.",
      [target], words("Commonest words", "examples"))),
  frequencies("mappings", "Mappings", "The target is spoken of as the source.",
    [target, source], words("Commonest words", "examples")),
];

// Keyness

function keyness() {
  const group = chooser("Group to compare", null, data.compared);
  const direction = chooser("Direction", null, ["more often", "less often"]);
  const blocks = [["key_lemmas", "Key metaphors", leading("Lemma", "lemma")], ["key_domains", "Key source domains", source]]
    .filter(([name]) => name === "key_lemmas" || domains)
    .map(([name, title, first]) => {
      const saved = records(name);
      const columns = [first, decimal("Log-likelihood", "log_likelihood"), decimal("Log ratio", "log_ratio", 2),
        whole("Count", "metaphors"), minor(whole("In the rest", "metaphors_in_rest"))];
      return [table(name, { title, columns, saved, rows: [], first: 10 }), saved];
    });
  const update = () => blocks.forEach(([block, rows]) => block.show(rows.filter((row) => {
    const isMore = row.metaphors / row.words > row.metaphors_in_rest / row.words_in_rest;
    return row.group === group.value && isMore === (direction.selectedIndex === 0);
  })));
  update();
  return [
    el("div", { class: "controls", oninput: update }, "What", group, "uses", direction, "than the rest"),
    el("p", { class: "note" }, "Listed from a log-likelihood of 3.84 (p < 0.05); 15.13 is p < 0.0001. " +
      "A point of log ratio is a doubling. The CSV has every group."),
    pair(blocks.map(([block]) => block)),
  ];
}

const sections = [
  ["density", "Density", density],
  ["metaphors", "Metaphors", marks.length > 0 && top],
  ["domains", "Domains", domains],
  ["keyness", "Keyness", "key_lemmas" in data.tables && keyness()],
  ["lines", "Concordance", marks.length > 0 && [concordance]],
].filter(([, , content]) => content);
sections.splice(documents.length > 1 ? sections.length : 0, 0, ["text", "Text", [textBox]]);
byId("methods").before(...sections.map(([id, title, content]) => el("section", { id }, el("h2", {}, title), content)));
byId("contents").append(...[...sections, ["methods", "Methods"]].map(([id, title]) => el("a", { href: `#${id}` }, title)));
