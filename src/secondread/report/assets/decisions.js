// The log of decisions: from the scan, from this browser's storage and from imported files.

const DECISIONS = { confirmed: "Confirmed", dismissed: "Dismissed", asked: "Asked the reviewer", open: "No decision" };
const STORAGE = `secondread/decisions/${settings.log.version}/`;

/** By id. `ours` marks entries known to be about this venue, since all local files may share one storage. */
const entries = new Map();
let histories = new Map();
let unsaved = false;

function merge(entry, ours) {
  const known = entries.get(entry.entry);
  const newer = !known || entry.time > known.time;
  entries.set(entry.entry, { ...(newer ? entry : known), ours: ours || Boolean(known?.ours) });
  return newer;
}

function store({ ours, review, ...entry }) {
  try {
    localStorage.setItem(`${STORAGE}${settings.scope}/${entry.entry}`, JSON.stringify(entry));
  } catch {
    unsaved = true;
    byId("storage-warning").textContent =
      "This browser cannot store your decisions. Export the log before you close the page.";
  }
}

/** An entry from a row of a log. A spreadsheet may have respelled its time, which is UTC unless it says. */
function fromRecord(record) {
  const entry = Object.fromEntries(settings.log.columns.map((name) => [name, unguarded(record[name])]));
  for (const id of ["review_id", "paper_id"]) entry[id] = entry[id].replace(/^(\d+)[.,]0$/, "$1");
  const time = entry.time.replace(" ", "T");
  entry.time = new Date(/(Z|[+-]\d\d:?\d\d)$/.test(time) ? time : `${time}Z`).toJSON();
  entry.decision = entry.decision.normalize("NFKC").toLowerCase().replace(/\.$/, "");
  if (Object.hasOwn(DECISIONS, entry.decision) && entry.entry && entry.time) return entry;
  throw new Error(`the row of review “${entry.review_id}” has no valid decision, time or entry. Export the log again.`);
}

const fingerprintOf = (review) => (review.fingerprint == null ? "" : `t${review.fingerprint}`);
const reviewsByText = once(() => groupBy(reviews, (review) => fingerprintOf(review) || null));

/** The same text on the same paper, whatever its id is now; failing that, the same id in the same venue. */
function reviewOf(entry) {
  const samePaper = (review) => (review.paper_id ?? "") === entry.paper_id;
  const twins = reviewsByText().get(entry.fingerprint)?.filter(samePaper) ?? [];
  const named = reviewsById().get(entry.review_id);
  if (twins.includes(named)) return named;
  if (twins.length === 1) return twins[0];
  return entry.ours && named && samePaper(named) ? named : null;
}

function bindEntries() {
  for (const entry of entries.values()) entry.review = reviewOf(entry);
  histories = groupBy(logEntries(), (entry) => entry.review);
}

/** This report's entries, the oldest first. Those whose review has gone stay, so that an export loses nothing. */
function logEntries() {
  const relevant = [...entries.values()].filter((entry) => entry.review || entry.ours);
  return relevant.sort((a, b) => (a.time > b.time) - (a.time < b.time));
}

function loadDecisions() {
  try {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(STORAGE))) {
      merge(JSON.parse(localStorage.getItem(key)), key.startsWith(`${STORAGE}${settings.scope}/`));
    }
  } catch {
    // Storage is switched off. The first decision will say so.
  }
  try {
    for (const entry of settings.log.entries.map(fromRecord)) merge(entry, true);
  } catch (error) {
    byId("storage-warning").textContent = `decision-log.csv is not shown: ${error.message}`;
  }
  bindEntries();
}

const latestEntry = (review) => histories.get(review)?.at(-1);
const decisionOf = (review) => latestEntry(review)?.decision ?? "open";
const isUndecided = (review) => decisionOf(review) === "open" || isOutdated(latestEntry(review));
const decisionLabel = (entry) => DECISIONS[entry.decision] + (isOutdated(entry) ? ", on an earlier text" : "");

function isOutdated({ fingerprint, review }) {
  return Boolean(fingerprint) && review?.fingerprint != null && fingerprint !== fingerprintOf(review);
}

/** A new decision is a new entry. A change to the note alone amends the entry that this page made. */
function decide(review, decision, note) {
  const last = latestEntry(review);
  const amends = last?.decision === decision && last.made_in === settings.madeIn && !isOutdated(last);
  const entry = {
    review_id: review.review_id,
    paper_id: review.paper_id ?? "",
    decision,
    note,
    // Later than the last entry even if that came from a clock that runs ahead.
    time: new Date(Math.max(Date.now(), Date.parse(last?.time) + 1 || 0)).toISOString(),
    verdict: review.verdict,
    made_in: settings.madeIn,
    fingerprint: fingerprintOf(review),
    entry: amends ? last.entry : `d${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`,
  };
  merge(entry, true);
  store(entry);
  bindEntries();
}

function exportLog() {
  const records = logEntries().map((entry) => ({
    ...entry,
    review_id: entry.review?.review_id ?? entry.review_id,
    current: entry.review ? (latestEntry(entry.review) === entry ? "yes" : "no") : "",
    format: settings.log.version,
  }));
  unsaved = false;
  return toCsv([...settings.log.columns, "current", "format"], records);
}

/** Merge a log and say how many entries were new. A file with any fault changes nothing. */
function importLog(text) {
  const { names, records } = fromCsv(text, "review_id");
  // A row of totals or a code fence is no entry.
  const rows = records.filter((record) => /\w/.test(record.decision + record.time + record.entry));
  const missing = [...settings.log.columns, "format"].find((name) => !names.includes(name));
  if (missing) throw new Error(`it has no column “${missing}”. Choose a file made by “Export the log”.`);
  if (Number(rows[0]?.format) > settings.log.version)
    throw new Error("a newer secondread wrote it. Upgrade, and scan again.");
  const added = rows.map(fromRecord).filter((entry) => {
    const isNew = merge(entry, true);
    store(entries.get(entry.entry));
    return isNew;
  });
  bindEntries();
  return added.length;
}
