// What only `structlab serve` has: pages that follow each save.

// All goes to the page's own address, so it works under any prefix.
async function ask(what, parameters = {}, method = "GET") {
  const headers = {"X-Structlab-Token": new URLSearchParams(location.search).get("token")};
  const response = await fetch("?" + new URLSearchParams({ask: what, ...parameters}), {method, headers}).catch(() => {
    throw new Error("The server does not answer. If structlab serve has stopped, start it again and open the address that it prints");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function nameOfRun() {
  return stop ? {lesson: stop.id, tab: place.tab} : {program: place.program};
}

// Calls `show` with each new state for as long as the page is current, and returns after the first.
async function watch(isCurrent, show, before = {}) {
  const now = {};
  try {
    const state = await ask("state", nameOfRun());
    now.text = JSON.stringify(state);
    if (isCurrent() && before.problem) notify("");
    if (isCurrent() && now.text !== before.text) await show(state);
  } catch (error) {
    Object.assign(now, {text: undefined, problem: error.message});
    if (isCurrent() && now.problem !== before.problem) notify(now.problem);
  }
  setTimeout(() => isCurrent() && watch(isCurrent, show, now), 400);
}

function followRun(isCurrent, onward) {
  let revision = 0;
  const waiting = add(get("sheet"), "p", "Compiling and running the program…", "quiet");
  return watch(isCurrent, async state => {
    if (state.is_busy) return run && notify("Saved. Running it again…");
    if (state.revision === revision) return;
    const latest = state.has_run && await unpacked(await ask("run", nameOfRun()));
    if (!isCurrent()) return;
    if (revision) place = nameOfRun();  // the steps of the earlier run mean nothing in this one
    revision = state.revision;
    closeRun();
    notify("");
    Object.assign(waiting, {textContent: state.problem, className: "panel bad", hidden: !!latest});
    if (latest) await openRun(latest, {onward});
  });
}

function showProgram(isCurrent) {
  showHeader(programs[place.program]);
  return followRun(isCurrent);
}

function showVerdict(parent, {verdict, problem, is_untouched: isUntouched, is_busy: isBusy}) {
  parent.replaceChildren();
  parent.dataset.outcome = isBusy ? "checking" : isUntouched ? "untouched" : verdict?.outcome ?? "none";
  add(parent, "h3", isUntouched ? "What is checked" : isBusy ? "Checking…" : "The last check");
  const finding = !isUntouched && verdict?.finding;
  if (!finding && !(isUntouched && verdict)) addParagraphs(parent, problem, "bad");
  if (!verdict) return;
  if (verdict.outcome === "pass") add(parent, "h2", "Passed ✓", "good");
  if (finding) tellFinding(parent, finding);
  for (const {name, worth, passed, earns, detail} of verdict.criteria) {
    const row = add(parent, "div", "", "criterion");
    addMark(row, ...isUntouched ? ["·", "muted"] : passed ? ["✓", "device"] : earns ? ["–", "muted"] : ["×", "alarm"]);
    const text = add(row, "div", name);
    if (!isUntouched) addParagraphs(text, detail, "quiet");
    add(row, "span", isUntouched ? worth : `${earns ? worth : 0} / ${worth}`, "quiet");
  }
  if (!isUntouched) for (const note of verdict.notes) addParagraphs(parent, note, "quiet");
}

function showExercise(sheet, isCurrent) {
  const lesson = stop.id;
  const [files, panel] = showTask(sheet);
  const listing = add(files, "div", "", "listing");
  add(panel, "p", "Edit this file in your own editor. It is checked whenever you save.", "quiet");
  const path = Object.assign(add(panel, "pre"), {id: "path"});
  const row = add(panel, "div", "", "row");
  const [verdict, hints, why] = ["verdict", "hints", "why"].map(id => Object.assign(add(panel, "div"), {id}));
  const reference = add(panel, "div", "", "listing");
  for (const part of [verdict, hints]) part.setAttribute("aria-live", "polite");
  const failed = error => notify(error.message);
  let isSolutionShown = false;
  const showSolution = async on => {
    solution.setAttribute("aria-pressed", isSolutionShown = on);
    const given = on && await ask("solution", {lesson});
    for (const part of [reference, why]) part.replaceChildren();
    reference.hidden = !given || !isSolutionShown;
    if (reference.hidden) return;
    addSources(reference, [given.source], true);
    if (given.why) add(why, "h3", "Why the reference solution works");
    addParagraphs(why, given.why);
  };
  const hint = addButton(row, "Hint", keysOfSheet.h = () => ask("hint", {lesson}, "POST").catch(failed));
  const attempt = addLink(row, "See this run", {lesson, tab: "attempt"});
  const solution = addButton(row, "Solution", () => showSolution(!isSolutionShown).catch(failed));
  const next = addOnward(row);
  let isPassed = false;
  next.onclick = () => {
    if (!isPassed) ask("skip", {lesson}, "POST").catch(failed);
  };
  keysOfSheet.r = () => attempt.hidden || attempt.click();
  showSolution(false);
  return watch(isCurrent, async state => {
    const wasPassed = isPassed;
    isPassed = state.verdict?.outcome === "pass";
    path.textContent = state.missing ?? state.path;
    listing.replaceChildren();
    const own = addSources(listing, state.files, true);
    const lineAt = at => {
      const [file, line] = at.split(":");
      return own.get(`${state.files.findIndex(({name}) => name.split("/").at(-1) === state.verdict.sources[file])}:${line}`);
    };
    if (state.verdict?.finding && !state.is_untouched && !state.is_busy) markFinding(state.verdict.finding, lineAt);
    showVerdict(verdict, state);
    hints.replaceChildren();
    for (const [index, text] of (isPassed ? [] : state.hints).entries()) {
      add(hints, "h3", `Hint ${index + 1} of ${state.hint_count}`);
      addParagraphs(hints, text);
    }
    hint.hidden = isPassed || state.hints.length === state.hint_count;
    attempt.hidden = !state.has_run;
    solution.hidden = !state.has_solution;
    Object.assign(next, {textContent: isPassed ? "Next →" : "Skip →", className: isPassed ? "button lit" : "button", id: isPassed ? "next" : ""});
    if (isPassed && !wasPassed && state.has_solution) await showSolution(true);
  });
}
