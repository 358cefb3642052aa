// A run: its source, its memory at one step, the story, and the ways to move.
let run = null;
let setting = {};  // what the course adds: `onward`, `prediction`, `isLesson`
let lines = new Map();
let step = 0;  // among those that the page has
let chosen = null;
let player = null;
let isText = false;
const picture = new Picture(get("picture"), get("memory"));

function closeRun() {
  play(false);
  run = thread = array = chosen = null;
  get("run").hidden = true;
}

async function openRun(opened, given = {}) {
  const wanted = {...place};
  [run, setting] = [opened, given];
  thread = array = chosen = null;
  isText = false;
  get("run").hidden = false;
  get("source").replaceChildren();
  lines = addSources(get("source"), run.sources);
  for (const [at, line] of lines) {
    Object.assign(line, {id: "line-" + at, onclick: () => goToLine(at)});
    line.setAttribute("role", "option");
    if (!line.textContent.trim()) line.setAttribute("aria-label", `${line.dataset.number}, empty`);
  }
  for (const name of get("source").querySelectorAll(".file")) name.setAttribute("aria-hidden", true);
  get("output").textContent = run.output;
  get("names").replaceChildren(...[...new Set(run.names.map(([name]) => name))].map(name => new Option(name)));
  get("onward").hidden = !setting.onward;
  if (setting.onward) Object.assign(get("onward"), {textContent: setting.onward.text, href: addressOf(setting.onward.place)});
  if (!run.steps.length) return showRefusedProgram();
  goToNumber(Number.isInteger(+wanted.step) ? +wanted.step : setting.start ?? run.start);
  if (wanted.launch) return enter(wanted);
  if (wanted.step !== undefined) return;
  if (run.opens_inside) return follow(run.inside.threads[0], run.inside);
  if (run.opening) run.opening.columns ? openArray(run.opening.object, run.opening.index, run.opening.columns) : chooseObject(run.opening.object);
}

function showParts() {
  const hasSteps = run.steps.length > 0;
  const isWhole = hasSteps && !thread;
  const hasWords = isText || !hasSteps;
  const shown = {
    words: hasWords, picture: !hasWords && isWhole && !array, array: !hasWords && isWhole && array, inside: !hasWords && thread,
    enter: hasSteps && run.steps[step].launch, "thread-form": thread, find: isWhole, "as-text": hasSteps,
    "open-array": isWhole && Object.keys(run.arrays).length, timeline: isWhole, visits: thread, steps: hasSteps || setting.onward,
    back: hasSteps, play: hasSteps, forward: hasSteps, key: hasSteps, "next-call": hasSteps, place: hasSteps,
    "next-finding": hasSteps && run.findings.length > 1, printed: run.output && (!setting.isLesson || run.steps[step]?.number >= run.key),
  };
  for (const [id, isShown] of Object.entries(shown)) get(id).toggleAttribute("hidden", !isShown);
  setPressed("as-text", isText);
  setPressed("open-array", !!array);
  thread ? label(get("enter"), "‹ Whole run", "‹ Whole run") : label(get("enter"), "Inside the kernel", "Inside");
  thread ? label(get("next-call"), "Barrier", "Barrier") : label(get("next-call"), "CUDA call", "CUDA");
  get("next-call").title = thread ? "On to the next barrier" : "On to the next CUDA call";
}

// Clears the last step's marks and story, and gives the element for the new one.
function beginStep(at, findings) {
  showParts();
  for (const mark of get("source").querySelectorAll(".mark")) mark.remove();
  for (const line of get("source").querySelectorAll(".washed, [aria-current]")) {
    line.classList.remove("washed");
    line.removeAttribute("aria-current");
    line.style.background = "";
  }
  if (findings.length) markFinding(findings[0], at => lines.get(at));
  lines.get(at)?.setAttribute("aria-current", "step");
  if (findings.length) revealLine(lines.get(findings[0].cause));
  pointAt(lines.get(at));
  get("told").style.borderLeftColor = findings.length ? `var(--${findings[0].ink})` : "";
  get("told").scrollTop = 0;
  if (get("story").contains(document.activeElement)) get("told").focus();
  get("story").replaceChildren();
  return get("story");
}

function tellRemedy(story, finding) {
  if (setting.isLesson) return;  // a lesson has pages of its own for these
  if (finding.fix) add(story, "p", "Fix: " + finding.fix, "quiet");
  addParagraphs(story, finding.on_hardware, "quiet");
}

function tellPrediction(story) {
  const {prediction} = setting;
  if (prediction) add(story, "p", prediction.is_right ? "You predicted this ✓" : "This is not what you predicted.", prediction.is_right ? "good" : "doubtful");
}

function showRefusedProgram() {
  const story = beginStep(run.findings[0]?.cause, run.findings);
  get("words").textContent = run.compiler;
  choose(null);
  for (const finding of run.findings) {
    tellFinding(story, finding);
    if (finding.fix) add(story, "p", "Fix: " + finding.fix, "quiet");
  }
  tellPrediction(story);
}

function tellStep(story, now, findings) {
  if (!findings[0]?.is_mistake) add(story, "h2", now.headline);
  if (!findings[0]?.is_mistake) addParagraphs(story, now.caption);
  for (const finding of findings) {
    tellFinding(story, finding, beat => goToNumber(beat.step));
    if (finding === findings[0] && finding.is_mistake) addParagraphs(story, now.caption);
    if (finding === findings[0]) addParagraphs(story, now.walk, "quiet");
    tellRemedy(story, finding);
  }
  if (now.number === run.key) tellPrediction(story);
  const skipped = now.number - (run.steps[step - 1]?.number ?? -1) - 1;
  const earlier = run.findings[now.finding];
  const notes = [
    step === 0 && "Step with the arrows, or press Play. Key goes to the step that matters. Pick a value to see its bytes, or a line to go to its step.",
    earlier?.is_mistake && !findings.includes(earlier) && `Earlier: ${earlier.message}.`,
    skipped && `The ${skipped === 1 ? "step before this one is" : skipped + " steps before this one are"} not in this page. structlab view has them all.`,
    picture.layout?.is_cut && `Only the part of memory around this step's change is in this page; --step ${now.number} exports all of it.`,
  ];
  for (const note of notes) if (note) add(story, "p", note, "quiet");
  if (!run.findings.length && now.number >= run.key) add(story, "p", "No mistakes were found in this run.", "good");
}

function showTimeline(now) {
  const room = get("track").clientWidth / unit() * 1.1;
  const line = run.timelines.findLast(each => each.width + 50 <= room) ?? run.timelines[0];
  const last = run.steps.at(-1).number;
  get("marks").innerHTML = joined(run.pieces, line.drawing);
  get("now").setAttribute("cx", now.place * line.width);
  get("timeline").dataset.width = line.width;
  const attributes = {viewBox: `-25 -2 ${line.width + 50} 44`, "aria-valuemax": last, "aria-valuenow": now.number, "aria-valuetext": `${now.label}, step ${now.number} of ${last}`};
  for (const [name, value] of Object.entries(attributes)) get("timeline").setAttribute(name, value);
  get("place").textContent = `${now.label}\n${now.number} / ${last}`;
}

function showRunNow() {
  if (!run?.steps.length) return;
  if (thread) return showThread();
  const now = run.steps[step];
  const isMarked = finding => finding === run.findings[now.finding];
  const findings = run.findings.filter(finding => finding.step === now.number).sort((one, other) => isMarked(other) - isMarked(one));
  const story = beginStep(now.at, findings);
  if (!get("picture").hidden) picture.show(run, now, run.steps.reduce((most, each) => Math.max(most, each.wide.height), 0));
  get("words").textContent = joined(run.pieces, now.words);
  showArray();
  showTimeline(now);
  tellStep(story, now, findings);
  choose(chosen && parts().find(part => part.dataset.place === chosen.dataset.place && part.dataset.size === chosen.dataset.size));
}

function go(wanted) {
  step = Math.max(0, Math.min(wanted, run.steps.length - 1));
  thread = null;
  notify("");
  setPlace({step: run.steps[step].number, launch: undefined, block: undefined, thread: undefined, visit: undefined});
  showRunNow();
}

function goToNumber(number) {
  const found = run.steps.findIndex(each => each.number >= number);
  go(found < 0 ? Infinity : found);
}

function goToNext(by, isWanted) {
  for (let at = step + by; run.steps[at]; at += by) if (isWanted(run.steps[at])) return go(at);
}

function goToNearest(distance) {
  const distances = run.steps.map(distance);
  go(distances.reduce((best, each, at) => each < distances[best] ? at : best, step));
}

// The next step there, going round. A kernel is one step, for all the lines in it that touched memory.
function goToLine(at) {
  pointAt(lines.get(at));
  const [steps, current] = thread ? [thread.steps, visit - thread.first] : [run.steps, step];
  const there = [...steps.keys()].filter(index => steps[index].at === at);
  const next = there.find(index => index > current) ?? there[0];
  if (next !== undefined) return thread ? goToVisit(thread.first + next) : go(next);
  if (!thread && at in run.kernel_lines) return goToNumber(run.kernel_lines[at]);
  notify(`${thread ? "This thread" : "This run"} has no step at line ${at.split(":")[1]}.`);
}

function revealLine(line) {
  if (!line) return;
  const [inner, outer] = [line, get("source")].map(element => element.getBoundingClientRect());
  const margin = Math.min(inner.height, Math.max((outer.height - inner.height) / 2, 0));
  get("source").scrollTop += Math.min(inner.top - margin - outer.top, Math.max(inner.bottom + margin - outer.bottom, 0));
}

// The line that Enter goes to.
function pointAt(line) {
  if (!line) return;
  get("source").querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  line.setAttribute("aria-selected", true);
  get("source").setAttribute("aria-activedescendant", line.id);
  revealLine(line);
}

function keysOfSource() {
  const all = [...lines.keys()];
  const index = all.findIndex(at => lines.get(at).hasAttribute("aria-selected"));
  const move = by => () => pointAt(lines.get(all[Math.max(0, Math.min(index + by, all.length - 1))]));
  return {ArrowUp: move(-1), ArrowDown: move(1), PageUp: move(-15), PageDown: move(15), Home: move(-Infinity), End: move(Infinity),
          Enter: () => index >= 0 && goToLine(all[index]), Escape: () => get("memory").focus()};
}

function parts() {
  return [...get("picture").querySelectorAll(".part")];
}

function choose(part) {
  for (const mark of get("source").querySelectorAll(".mark.chosen")) mark.remove();
  const target = part && parts().find(each => each.dataset.place === part.dataset.target);
  for (const each of parts()) {
    each.classList.toggle("chosen", each === part);
    each.classList.toggle("target", each === target);
  }
  chosen = part;
  get("selection").textContent = part ? part.textContent + "\n" + part.dataset.bytes : "";
  for (const [at, text] of part ? [[part.dataset.declared, "declared"], [part.dataset.written, "last written"]] : [])
    if (lines.has(at)) addMark(lines.get(at), text, "text", "chosen");
}

function chooseAdjacent(by) {
  const all = parts();
  choose(all[chosen ? (all.indexOf(chosen) + by + all.length) % all.length : 0]);
  chosen?.scrollIntoView({block: "nearest"});
}

function chooseObject(object) {
  goToNearest((each, at) => each.objects.includes(object) ? Math.abs(at - step) : Infinity);
  choose(get("picture").querySelector(`.part[data-place^="${object}+"]`));
  chosen?.scrollIntoView({block: "nearest"});
}

function find(typed) {
  const rank = ([name, object]) => {
    const at = name.toLowerCase().indexOf(typed.toLowerCase());
    return at < 0 ? Infinity : (name === typed ? 0 : at <= 1 ? 2 : 4) + !run.steps[step].objects.includes(object);
  };
  const best = run.names.reduce((one, other) => rank(other) < rank(one) ? other : one, run.names[0]);
  const isFound = best && rank(best) < Infinity;
  get("find").setCustomValidity(isFound ? "" : "Nothing in this page has that in its name.");
  if (!get("find").reportValidity()) return;
  openArray(null);
  chooseObject(best[1]);
  get("memory").focus();
}

function stepBy(by) {
  return thread ? goToVisit(visit + by) : go(step + by);
}

function play(on) {
  const isAtEnd = () => thread ? visit === thread.count - 1 : step === run.steps.length - 1;
  const isAtMistake = () => thread ? thread.steps[visit - thread.first].finding !== null
                                   : run.findings.some(finding => finding.is_mistake && finding.step === run.steps[step].number);
  clearInterval(player);
  if (on && isAtEnd()) stepBy(-Infinity);
  player = on ? setInterval(() => {
    stepBy(1);
    if (isAtEnd() || isAtMistake()) play(false);
  }, 1400) : null;
  get("play").textContent = on ? "Pause" : "Play";
  get("play").classList.toggle("lit", on);
}

function showNextFinding() {
  const steps = run.findings.map(finding => finding.step).sort((one, other) => one - other);
  if (steps.length) goToNumber(steps.find(each => each > run.steps[step].number) ?? steps[0]);
}

function keysOfRun() {
  if (!run) return {};
  const always = {s: () => get("source").focus(), z: () => get("run").classList.toggle("alone")};
  if (!run.steps.length) return always;
  return {
    ...always,
    ArrowLeft: () => stepBy(-1), ArrowRight: () => stepBy(1), Home: () => stepBy(-Infinity), End: () => stepBy(Infinity),
    " ": () => play(!player), n: showNextFinding,
    ...thread ? keysOfThread() : {
      k: () => goToNumber(run.key), i: () => run.steps[step].launch && enter({launch: run.steps[step].launch}),
      d: () => goToNext(1, each => each.call), D: () => goToNext(-1, each => each.call),
      l: () => goToNext(1, each => !each.loop), L: () => goToNext(-1, each => !each.loop),
      ArrowDown: () => array ? moveInArray(array.columns) : chooseAdjacent(1),
      ArrowUp: () => array ? moveInArray(-array.columns) : chooseAdjacent(-1),
      Escape: () => array ? openArray(null) : choose(null), "/": () => get("find").select(), a: toggleArray,
      j: () => get("index").select(), J: () => get("columns").select(),
    },
  };
}

function listenToRun() {
  const buttons = {back: "ArrowLeft", forward: "ArrowRight", play: " ", key: "k", "next-finding": "n", "next-call": "d", "open-array": "a", enter: "i"};
  for (const [id, key] of Object.entries(buttons)) get(id).onclick = () => keysOfRun()[key]();
  get("timeline").onpointerdown = get("timeline").onpointermove = event => {
    const x = new DOMPoint(event.clientX, 0).matrixTransform(get("timeline").getScreenCTM().inverse()).x;
    if (event.buttons) goToNearest(each => Math.abs(each.place * get("timeline").dataset.width - x));
  };
  get("find").onkeydown = event => {
    if (event.key === "Enter") find(event.target.value.trim());
  };
  get("find").oninput = event => event.target.setCustomValidity("");
  get("picture").ondblclick = toggleArray;
  get("picture").onclick = event => choose(event.target.closest(".part"));
  get("as-text").onclick = () => { isText = !isText; showRunNow(); };
  get("all-source").onclick = () => setPressed("all-source", get("run").classList.toggle("all-source"));
  new ResizeObserver(showRunNow).observe(get("memory"), {box: "border-box"});
}
