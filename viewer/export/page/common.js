// Users' text enters the page only through textContent. Markup comes only from structlab's SVG writer.
const get = id => document.getElementById(id);
const root = document.documentElement;
const kind = root.dataset.structlab;

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), {textContent: text, className}));
}

function addButton(parent, text, onclick, className) {
  return Object.assign(add(parent, "button", text, className), {onclick});
}

function addMark(parent, text, ink, className = "") {
  const mark = add(parent, "span", text, "mark " + className);
  mark.style.background = `var(--${ink})`;
  return mark;
}

function addParagraphs(parent, text, className) {
  for (const paragraph of text.split(/\n\s*\n/)) if (paragraph.trim()) add(parent, "p", paragraph, className);
}

// The second is for a narrow page.
function label(element, roomy, tight) {
  element.replaceChildren();
  add(element, "span", tight);
  if (roomy !== tight) add(element, "span", roomy.slice(tight.length), "roomy");
}

function setPressed(id, on) {
  get(id).setAttribute("aria-pressed", on);
}

function notify(text) {
  get("notice").textContent = text;
}

function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), character => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function joined(pieces, runs) {
  let text = "";
  for (let at = 0; at < runs.length; at += 2) text += pieces.slice(runs[at], runs[at + 1]).join("");
  return text;
}

// How many pixels a unit of a scene takes, if its text is to be as large as the page's.
function unit() {
  return parseFloat(getComputedStyle(root).fontSize) / 15;
}

// A browser may refuse storage, as in a private window or a notebook's frame. What is stored then lasts for this visit.
function stored(name) {
  try {
    return JSON.parse(localStorage.getItem(name));
  } catch {
    return null;
  }
}

function store(name, value) {
  try {
    localStorage.setItem(name, JSON.stringify(value));
  } catch {}
}

// Where the reader is. The address follows it, so that a link or a reload comes back here.
let place = {};
let addressTimer;

function addressOf(wanted) {
  return "#" + new URLSearchParams(Object.entries(wanted).filter(([, value]) => value !== undefined)).toString().replaceAll("%2C", ",");
}

function addLink(parent, text, wanted, className = "button") {
  return Object.assign(add(parent, "a", text, className), {href: addressOf(wanted)});
}

// Browsers ignore or refuse a burst of changes to the address, so the last is made again.
function setPlace(changes) {
  Object.assign(place, changes);
  const write = () => {
    try {
      history.replaceState(null, "", addressOf(place));
    } catch {}
  };
  write();
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => location.hash === addressOf(place) || write(), 2000);
}

function addLine(parent, number, tokens, className = "") {
  const line = add(parent, "div", "", "line " + className);
  line.dataset.number = number;
  const code = add(line, "code");
  for (let at = 0; at < tokens.length; at += 2) add(code, "span", tokens[at]).style.color = `var(--${tokens[at + 1]})`;
  code.style.setProperty("--indent", Math.min(code.textContent.match(/^ */)[0].length + 4, 12));
  return line;
}

// Gives the lines by "file:line".
function addSources(parent, sources, hasNames = sources.length > 1) {
  const lines = new Map();
  sources.forEach((source, file) => {
    if (hasNames) add(parent, "div", source.name, "file");
    source.lines.forEach((tokens, index) => lines.set(`${file}:${index + 1}`, addLine(parent, index + 1, tokens)));
  });
  return lines;
}

// The numbers of a finding's story, and words for its cause and for where it showed.
function markFinding(finding, lineAt) {
  const mark = (at, text, ink) => {
    const line = lineAt(at);
    if (!line) return;
    addMark(line, text, ink, "passing " + (typeof text === "number" ? "beat" : "role"));
    line.classList.add("washed");
    line.style.background = `var(--${ink}-wash, var(--neutral-wash))`;
  };
  finding.beats.forEach((beat, index) => mark(beat.at, index + 1, beat.ink));
  if (finding.symptom !== finding.cause) mark(finding.symptom, "shows here", finding.ink);
  mark(finding.cause, finding.is_mistake ? "cause" : "note", finding.symptom === finding.cause || !finding.is_mistake ? finding.ink : "caution");
}

function tellFinding(parent, finding, goToBeat) {
  add(parent, "h2", finding.message);
  finding.beats.forEach((beat, index) => {
    const row = goToBeat ? addButton(parent, "", () => goToBeat(beat), "beat-told") : add(parent, "div", "", "beat-told");
    addMark(row, index + 1, beat.ink);
    add(row, "span", beat.text);
  });
}
