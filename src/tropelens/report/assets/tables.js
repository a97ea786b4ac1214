// A table that sorts, grows on request and saves itself as CSV.

// As in the CSV writer: what a spreadsheet would run as a formula gets an apostrophe.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = value.replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, "\ufffd");
  return `"${text.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
}

function saveCsv(name, fields, rows) {
  const lines = [fields, ...rows.map((row) => fields.map((field) => row[field]))];
  const content = lines.map((line) => `${line.map(csvCell).join(",")}\r\n`).join("");
  download(`${name}.csv`, new Blob(["\ufeff", content], { type: "text/csv" }));
}

function records(name) {
  const { columns = [], rows = [] } = data.tables[name] ?? {};
  return rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, row[index]])));
}

// A column has a `title`, and a `field` to show and sort by, a function `show` from a row to a cell, or both.
function table(name, { title, note, columns, rows = records(name), fields, above, first = 12, saved }) {
  const body = el("tbody");
  const status = el("span", { class: "note", role: "status" });
  const more = el("button", { class: "link", onclick: () => draw(limit + 100) }, "Show more");
  let limit = first;
  let order = null;

  function sort(heading, field) {
    const wasDown = heading.getAttribute("aria-sort") === "descending";
    const isDown = heading.hasAttribute("aria-sort") ? !wasDown : heading.matches(".number");
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", isDown ? "descending" : "ascending");
    const { compare } = new Intl.Collator("en", { numeric: true });
    const difference = (a, b) => (typeof a === "number" ? a - b : compare(a, b));
    order = ({ [field]: a }, { [field]: b }) =>
      (a == null || b == null ? (a == null) - (b == null) : (isDown ? -1 : 1) * difference(a, b));
    show(rows);
  }

  const headings = columns.map(({ title, field, kind }) => {
    const heading = el("th", { scope: "col", class: kind });
    heading.append(field ? el("button", { class: "link", onclick: () => sort(heading, field) }, title) : title);
    return heading;
  });

  function draw(most) {
    limit = rows.length < most + 3 ? rows.length : most;
    const cell = (row, { field, show, kind }) => el("td", { class: kind }, show ? show(row) : row[field]);
    body.replaceChildren(...rows.slice(0, limit).map((row) => el("tr", {}, columns.map((c) => cell(row, c)))));
    more.hidden = limit === rows.length;
    status.textContent = more.hidden ? counted(rows.length, "row") : `${count(limit)} of ${counted(rows.length, "row")}`;
  }

  function show(chosen) {
    rows = order ? chosen.toSorted(order) : chosen;
    draw(first);
  }

  const save = () => saveCsv(name, fields ?? data.tables[name].columns, saved ?? rows);
  const node = el("div", { class: "block", id: name },
    el("header", {}, el("h3", {}, title), el("button", { onclick: save, "aria-label": `${title} as CSV` }, "CSV")),
    note && el("p", { class: "note" }, note),
    above,
    el("div", { class: "scroll" }, el("table", { "aria-label": title }, el("thead", {}, el("tr", {}, headings)), body)),
    el("div", { class: "controls" }, status, more));
  show(rows);
  return Object.assign(node, { show });
}

const whole = (title, field) => ({ title, field, kind: "number", show: (row) => count(row[field]) });
const decimal = (title, field, digits = 1) =>
  ({ title, field, kind: "number", show: (row) => row[field]?.toFixed(digits).replace("-", "−") });
const minor = (column) => ({ ...column, kind: `${column.kind ?? ""} minor` });
