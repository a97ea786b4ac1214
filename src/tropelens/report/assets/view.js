// The view of a text, with the explanation of the word under the pointer or the focus.
// Users' text only ever enters the page as text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const count = new Intl.NumberFormat("en").format;
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

const PAGE_CHARACTERS = 12000;
const IN_CAPTIONS = [[0.5, "often"], [0.1, "sometimes"], [0.001, "seldom"], [0, "never"]];
const FRESHNESS = [[0.3, "fresh"], [0.15, "noticeable"], [-Infinity, "conventional"]];
const POS_NAMES = {
  NOUN: "noun", VERB: "verb", ADJ: "adjective", ADV: "adverb", ADP: "preposition", DET: "determiner",
  PRON: "pronoun", PROPN: "name", AUX: "auxiliary", PART: "particle", NUM: "number", INTJ: "interjection",
  CCONJ: "coordinator", SCONJ: "subordinator", SYM: "symbol", PUNCT: "punctuation", X: "other",
};

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child != null && child !== false) node.append(child);
  return node;
}

const el = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

function download(name, blob) {
  const link = el("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// Offsets count code points, and JavaScript counts an emoji as two.
function characters(doc) {
  return (doc.characters ??= /[\ud800-\udbff]/.test(doc.text) ? Array.from(doc.text) : doc.text);
}

function slice(doc, start, end) {
  const part = characters(doc).slice(Math.max(0, start), end);
  return typeof part === "string" ? part : part.join("");
}

// A long document is cut into pages, at a line's end if one is near. Short ones share a page.
function paginate(documents) {
  const pages = [];
  let room = 0;
  for (const doc of documents) {
    const text = characters(doc);
    for (let start = 0, first = 0, number = 1; start < text.length; number++) {
      let end = text.length;
      if (end - start > 1.5 * PAGE_CHARACTERS) {
        end = start + PAGE_CHARACTERS;
        const ahead = text.slice(end, end + PAGE_CHARACTERS / 4);
        end += 1 + ahead.indexOf(ahead.includes("\n") ? "\n" : " ");
      }
      let last = first;
      while (last < doc.words.length && doc.words[last].start < end) end = Math.max(end, doc.words[last++].end);
      const isWhole = start === 0 && end === text.length;
      const size = isWhole ? end + 200 : Infinity;
      if (size > room) {
        pages.push([]);
        room = PAGE_CHARACTERS;
      }
      room -= size;
      const title = isWhole ? doc.name : `${doc.name}, part ${number}`;
      pages.at(-1).push({ doc, title, start, end, words: doc.words.slice(first, last) });
      [start, first] = [end, last];
    }
  }
  return pages;
}

function explanation(word, text) {
  const band = (value, bands) => bands.find(([least]) => value >= least)[1];
  const seen = (name, share) => share != null && `${name}: ${band(share, IN_CAPTIONS)}`;
  const verdict = word.is_metaphor ? "Metaphor" : "Literal";
  const summary = [
    word.corrected ? `${verdict}, by correction` : verdict,
    POS_NAMES[word.pos] ?? word.pos,
    word.score != null && `score ${word.score.toFixed(2)}`,
  ];
  const facts = !word.is_metaphor ? {} : {
    "Applied to": word.partner,
    "Borrowed from": word.source_domain,
    "To talk about": word.target_domain,
    "In pictures": [seen(text, word.caption_share), seen(word.partner, word.partner_caption_share)]
      .filter(Boolean).join("\n"),
    "Seen with": word.seen_with?.join(", "),
    Novelty: word.novelty != null && `${word.novelty.toFixed(2).replace("-", "−")}, ${band(word.novelty, FRESHNESS)}`,
    Simile: word.signal && `after “${word.signal}”`,
  };
  const rows = Object.entries(facts).filter(([, value]) => value);
  return [
    el("h3", {}, text),
    el("p", { class: "note" }, summary.filter(Boolean).join(" · ")),
    el("dl", {}, rows.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)])),
  ];
}

// Shows `documents`, each with a name, a text and `words` in order. With `correct`, a word is a switch.
function reader(root, documents, { correct, isShown = (word) => word.is_metaphor } = {}) {
  const pages = paginate(documents);
  const key = (name) => el("kbd", {}, name);
  const hint = el("p", { class: "note" }, correct
    ? ["Click a word to correct it. Keys: ", key("←"), " ", key("→"), " words, ", key("↑"), " ", key("↓"),
      " metaphors, ", key("Space"), " corrects."]
    : ["Metaphors are underlined. ", key("Tab"), " enters the text, and ", key("←"), " ", key("→"), " move between them."]);
  const card = el("aside", { class: "card", id: "card", "aria-label": "Explanation", "aria-live": "polite" });
  const box = el("div", { class: "text", role: correct ? "toolbar" : "group", "aria-label": "Text" });
  const titles = pages.map((parts) => parts[0].title + (parts.length > 1 ? ` and ${parts.length - 1} more` : ""));
  const choice = el("select", { "aria-label": "Page of the text", onchange: () => turn(choice.selectedIndex) },
    titles.map((title) => el("option", {}, title)));
  const [back, on] = [["Previous", -1], ["Next", 1]].map(([name, step]) =>
    el("button", { onclick: () => turn(choice.selectedIndex + step) }, name));
  root.replaceChildren(
    el("div", { class: "controls pager", hidden: pages.length < 2 }, back, choice, on),
    hint,
    el("div", { class: "reader" }, box, card),
  );
  let nodes = [];
  let shown = null;

  function paint(node) {
    node.classList.toggle("metaphor", Boolean(isShown(node.word)));
    node.classList.toggle("corrected", Boolean(node.word.corrected));
    if (correct) node.setAttribute("aria-pressed", Boolean(isShown(node.word)));
  }

  function explain(node) {
    shown?.classList.remove("shown");
    (shown = node).classList.add("shown");
    card.replaceChildren(...explanation(node.word, node.textContent));
  }

  function paragraph({ doc, start, end, words }) {
    const children = [];
    for (const word of words) {
      const node = el(correct ? "span" : "mark", { class: "word", tabindex: -1, role: correct && "button" },
        slice(doc, word.start, word.end));
      node.word = word;
      paint(node);
      nodes.push(node);
      children.push(slice(doc, start, word.start), node);
      start = word.end;
    }
    return el("p", { dir: "auto" }, children, slice(doc, start, end).trimEnd());
  }

  function turn(number) {
    if (!pages[number]) return;
    choice.selectedIndex = number;
    back.setAttribute("aria-disabled", number === 0);
    on.setAttribute("aria-disabled", number === pages.length - 1);
    nodes = [];
    box.replaceChildren(...pages[number].flatMap((part) =>
      pages[number].length > 1 ? [el("h3", {}, part.title), paragraph(part)] : [paragraph(part)]));
    box.scrollTop = 0;
    card.replaceChildren(el("p", { class: "note" }, "Point at a word for its explanation."));
    if (nodes.length) nodes[0].tabIndex = 0;
  }

  function toggle(node) {
    correct(node.word, !isShown(node.word));
    paint(node);
    explain(node);
  }

  // The whole text is one stop for the Tab key, which comes back to the word that it left.
  box.addEventListener("focusin", ({ target }) => {
    if (!target.word) return;
    box.querySelector('[tabindex="0"]').tabIndex = -1;
    target.tabIndex = 0;
    explain(target);
  });
  // Not "over", which also fires when the text scrolls under a resting pointer.
  box.onpointermove = ({ target, pointerType }) => {
    if (target.word && target !== shown && pointerType !== "touch") explain(target);
  };
  // A finger cannot hover, so its first tap only explains.
  let onlyLooking = false;
  box.onpointerdown = ({ target, pointerType }) => {
    onlyLooking = pointerType === "touch" && target !== shown;
  };
  box.onclick = ({ target }) => {
    if (!target.word) return;
    (correct && !onlyLooking ? toggle : explain)(target);
    if (onlyLooking) target.scrollIntoView({ block: "nearest" }); // or the card might cover it
  };
  box.onkeydown = (event) => {
    const at = nodes.indexOf(event.target);
    if (at < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    const moves = {
      ArrowLeft: () => nodes[at - 1],
      ArrowRight: () => nodes[at + 1],
      ArrowUp: () => nodes.findLast((node, index) => index < at && isShown(node.word)),
      ArrowDown: () => nodes.find((node, index) => index > at && isShown(node.word)),
      Home: () => nodes[0],
      End: () => nodes.at(-1),
    };
    if (event.key in moves) moves[event.key]()?.focus();
    else if (correct && [" ", "Enter"].includes(event.key)) toggle(event.target);
    else return;
    event.preventDefault();
  };

  turn(0);
  return {
    repaint: () => nodes.forEach(paint),
    open(doc, word = doc.words[0]) {
      turn(pages.findIndex((parts) => parts.some((part) => part.doc === doc && (!word || part.words.includes(word)))));
      root.scrollIntoView();
      nodes.find((node) => node.word === word)?.focus();
    },
  };
}
