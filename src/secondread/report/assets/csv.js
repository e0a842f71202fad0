// The decision log's file format. As in results.csv, an apostrophe keeps a formula from running.

// Apostrophes before a formula get one more, so that reading can always take one off.
const FORMULA = /^'*(?:[\t\r\n]|[\s\x00-\x1f\u200b]*[=+\-@＝＋－＠])/;
const guarded = (cell) => (FORMULA.test(cell) ? `'${cell}` : cell);
const unguarded = (cell) => (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);

function toCsv(names, records) {
  const line = (cells) => cells.map((cell) => `"${guarded(String(cell ?? "")).replaceAll('"', '""')}"`).join(",");
  // The byte order mark makes Excel read UTF-8.
  return `\ufeff${[names, ...records.map((record) => names.map((name) => record[name]))].map(line).join("\r\n")}\r\n`;
}

const columnKey = (name) => name.toLowerCase().replace(/[\s-]+/g, "_");

/** Records by column key, from the line that names `column` on. A spreadsheet may have changed the separator. */
function fromCsv(file, column) {
  const start = Math.max(file.search(new RegExp(column.replaceAll("_", "[ _-]"), "i")), 0);
  const text = file.slice(Math.max(file.lastIndexOf("\n", start), file.lastIndexOf("\r", start)) + 1);
  const separator = text.match(/[,;\t]/)?.[0] ?? ",";
  const cell = new RegExp(`(?: *"([^"]*(?:""[^"]*)*)"|([^${separator}\\r\\n]*))(${separator}|\\r\\n?|\\n|$)`, "gy");
  const lines = [[]];
  for (const [, quoted, bare, end] of text.replace(/^\ufeff/, "").matchAll(cell)) {
    lines.at(-1).push((quoted?.replaceAll('""', '"') ?? bare).trim());
    if (end !== separator) lines.push([]);
  }
  const [header = [], ...rows] = lines.filter((cells) => cells.some(Boolean));
  const names = header.map(columnKey);
  return { names, records: rows.map((cells) => Object.fromEntries(names.map((name, i) => [name, cells[i] ?? ""]))) };
}
