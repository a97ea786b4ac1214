// Bars inside tables, and a chart over time. Each repeats figures that its table gives as text.

const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const greatest = (rows, field) => rows.reduce((most, row) => Math.max(most, row[field]), 0);

// A column of bars from zero, with a whisker if the rows have an interval.
function bars(rows, field) {
  const hasInterval = "high" in (rows[0] ?? {});
  const top = greatest(rows, hasInterval ? "high" : field) || 1;
  const x = (value) => `${(99 * value) / top}%`;
  const show = (row) => svg("svg", { "aria-hidden": true },
    svg("rect", { width: x(row[field]), height: 14 }),
    hasInterval && [
      svg("line", { x1: x(row.low), x2: x(row.high), y1: 7, y2: 7 }),
      ...[row.low, row.high].map((end) => svg("line", { x1: x(end), x2: x(end), y1: 3, y2: 11 })),
    ]);
  return { title: "", kind: "bar", show };
}

// Round numbers from `low` to `high`, about `most` of them.
function ticks(low, high, most) {
  const rough = (high - low) / most || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(1, power * [1, 2, 5, 10].find((factor) => factor * power >= rough));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

// Widths are percentages, so that the chart fits any window and its lettering keeps its size.
function timeChart(rows, unit) {
  const [height, margin] = [230, 24];
  const time = (row) => Date.parse(row.first_day);
  const [start, end] = [time(rows[0]), time(rows.at(-1))];
  const [bottom, top] = [0.9 * Math.min(...rows.map((row) => row.low)), 1.02 * greatest(rows, "high")];
  const x = (moment) => `${9 + (86 * (moment - start)) / (end - start)}%`;
  const y = (density) => (height - margin) * ((top - density) / (top - bottom)) + 4;
  const labels = unit === "year"
    ? ticks(+rows[0].year, +rows.at(-1).year, 7).map((year) => [Date.parse(`${year}-01-01`), year])
    : [rows[0], rows.at(-1)].map((row) => [time(row), row[unit]]);
  const anchor = (index) => (unit === "year" ? "middle" : ["start", "end"][index]);
  return svg("svg", { class: "chart", height, role: "img", "aria-label": `Metaphors per 1,000 words by ${unit}` },
    ticks(bottom, top, 6).flatMap((density) => [
      svg("line", { class: "grid", x1: 32, x2: "100%", y1: y(density), y2: y(density) }),
      svg("text", { x: 26, y: y(density) + 4, "text-anchor": "end" }, density),
    ]),
    svg("line", { class: "overall", x1: 32, x2: "100%", y1: y(data.overall), y2: y(data.overall) }),
    labels.map(([moment, label], index) => svg("text", { x: x(moment), y: height - 3, "text-anchor": anchor(index) }, label)),
    rows.map((row) => svg("g", {},
      svg("title", {}, `${row[unit]}: ${row.per_1000} (${row.low} to ${row.high})`),
      svg("line", { x1: x(time(row)), x2: x(time(row)), y1: y(row.low), y2: y(row.high) }),
      svg("circle", { cx: x(time(row)), cy: y(row.per_1000), r: 3 }))));
}
