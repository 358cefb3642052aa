// The course: its map, and each lesson's pages. Progress is the workspace's under a server, and otherwise the browser's.
let course = null;
let programs = [];
let progress = {};
let stop = null;
let keysOfSheet = {};
let halves = [];  // each paints one side of a comparison
let showing = 0;  // rises with each new page, so that what arrives late for an earlier one is dropped
const runs = new Map();
const stepsLeftAt = new Map();
const progressName = "structlab.progress " + location.pathname.replace(/index\.html$/, "");
const tabs = {predict: "Predict", broken: "Broken", fixed: "Fixed", compare: "Compare", exercise: "Exercise"};

function useProgress(given) {
  progress = {version: 1, passed: [], skipped: [], compared: [], ...given, predictions: {__proto__: null, ...given?.predictions}};
}

async function loadProgress() {
  useProgress(kind === "live" ? await ask("progress") : stored(progressName) ?? progress);
}

// `change` does here what the server does for `what`.
function remember(what, parameters, change) {
  if (kind !== "live") useProgress(stored(progressName) ?? progress);
  change();
  if (kind !== "live") return store(progressName, progress);
  if (what) ask(what, {lesson: stop.id, ...parameters}, "POST").catch(error => notify(error.message));
}

// A site's runs are scripts, which call this.
function receiveRun(packed) {
  document.currentScript.packed = packed;
}

function loadScript(name) {
  return new Promise((resolve, reject) => Object.assign(add(document.head, "script"), {
    onload: ({target}) => { resolve(target.packed); target.remove(); },
    onerror: () => reject(new Error(`runs/${name}.js could not be loaded. Keep the folder runs beside index.html, and unpack a zip file before you open it.`)),
    src: `runs/${encodeURIComponent(name)}.js`,
  }));
}

async function lessonRun(tab) {
  const name = `${stop.id}.${tab}`;
  if (!runs.has(name)) runs.set(name, await unpacked(await (kind === "live" ? ask("run", {lesson: stop.id, tab}) : loadScript(name))));
  return runs.get(name);
}

function tabsOf(each) {
  return Object.keys(tabs).filter(tab => tab === "exercise" ? each.exercise : each.lesson);
}

function statusOf({id, exercise}) {
  if (progress.passed.includes(id)) return ["passed ✓", "good"];
  if (exercise?.worth) return ["assigned, " + exercise.worth, "doubtful"];
  if (progress.compared.includes(id)) return ["done ✓", "good"];
  return [progress.skipped.includes(id) ? "skipped" : id in progress.predictions ? "begun" : exercise?.is_capstone ? "capstone" : "", "quiet"];
}

function showMap(sheet) {
  const panel = add(sheet, "section", "", "panel");
  const [done, all, words] = kind === "live" ? [progress.passed, "exercise", "exercises passed"] : [progress.compared, "lesson", "lessons done"];
  const counted = course.stops.filter(each => each[all]);
  add(panel, "p", `${counted.filter(each => done.includes(each.id)).length} of ${counted.length} ${words}. Take the lessons in any order. ` +
      (kind === "live" ? "Your progress is your workspace's." : "Your progress is kept in this browser."), "quiet");
  addParagraphs(panel, course.assigned, "doubtful");
  const row = add(panel, "div", "", "row");
  const last = course.stops.find(each => each.id === progress.lesson);
  const first = last ?? course.stops[0];
  if (first) addLink(row, last ? "Go on where you left off" : "Start", {lesson: first.id}, "button lit").id = "next";
  programs.forEach((name, program) => addLink(row, name.split("/").findLast(Boolean), {program}));
  const chapters = Object.assign(add(panel, "div"), {id: "chapters"});
  let chapter;
  course.stops.forEach((each, index) => {
    if (each.chapter !== course.stops[index - 1]?.chapter) chapter = add(chapters, "section");
    if (each.chapter && !chapter.firstChild) add(chapter, "h2", each.chapter);
    const link = addLink(chapter, "", {lesson: each.id}, "button stop");
    add(link, "span", each.lesson?.number, "quiet");
    add(link, "span", each.title);
    add(link, "span", ...statusOf(each));
  });
}

function showQuestion(sheet) {
  const {lesson, id} = stop;
  addSources(add(sheet, "div", "", "listing"), [lesson.source]);
  const side = add(sheet, "div");
  const [situation, panel] = ["situation", "question"].map(name => Object.assign(add(side, "section", "", "panel"), {id: name}));
  addParagraphs(situation, lesson.situation);
  add(panel, "h2", lesson.question);
  const predict = choice => {
    remember("predict", {choice}, () => progress.predictions[id] = choice);
    showReply();
    next.scrollIntoView({block: "nearest"});
  };
  const buttons = lesson.choices.map((choice, index) => {
    const button = addButton(panel, "", keysOfSheet[index + 1] = () => predict(index), "choice");
    addMark(button, index + 1, "muted");
    add(button, "span", choice.text);
    return button;
  });
  const reply = Object.assign(add(panel, "p"), {id: "reply"});
  reply.setAttribute("role", "status");
  const next = Object.assign(addLink(add(panel, "div", "", "row"), "", {lesson: id, tab: "broken"}), {id: "next"});
  const showReply = () => {
    const choice = lesson.choices[progress.predictions[id]];
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", lesson.choices[index] === choice));
    if (choice) Object.assign(reply, {textContent: (choice.is_right ? "✓ " : "Not quite. ") + choice.reply, className: choice.is_right ? "good" : "doubtful"});
    Object.assign(next, {textContent: choice ? "Watch it run →" : "Skip the question →", className: choice ? "button lit" : "button"});
  };
  showReply();
}

function addHalf(sheet, shown, title, ink) {
  const half = add(sheet, "section", "", "half");
  add(half, "h2", title, ink);
  add(half, "p", shown.output && "prints: " + shown.output.trim(), "quiet");
  const box = Object.assign(add(half, "div", "", "memory"), {tabIndex: 0});
  const key = shown.steps.find(each => each.number === shown.key);
  if (!key) return add(box, "pre", shown.compiler, "panel");
  const drawn = new Picture(add(box, "div"), box);
  drawn.drawing.setAttribute("aria-label", `${title}: ${joined(shown.pieces, key.words)}`);
  halves.push(() => drawn.show(shown, key, key.wide.height));
}

function addOnward(row, className) {
  const next = course.stops[course.stops.indexOf(stop) + 1];
  return addLink(row, next ? "Next →" : "Back to the course", next ? {lesson: next.id} : {tab: "map"}, className);
}

function showComparison(sheet, broken, fixed) {
  const {lesson, id} = stop;
  addHalf(sheet, broken, "Broken", "bad");
  addHalf(sheet, fixed, "Fixed", "good");
  const changes = add(sheet, "div", "", "listing");
  add(changes, "div", "What changes", "file");
  for (const {kind: change, number, tokens} of lesson.changes) {
    const sign = {added: "+ ", removed: "− ", same: "  ", gap: "…"}[change];
    addLine(changes, change === "gap" ? "" : number, [sign, "muted", ...tokens], change);
  }
  const panel = add(sheet, "section", "", "panel");
  add(panel, "h2", "The fix");
  addParagraphs(panel, lesson.fix);
  if (lesson.other_fixes.length) add(panel, "h3", "Other ways");
  for (const other of lesson.other_fixes) addParagraphs(panel, other);
  if (lesson.on_real_gpu) add(panel, "h3", "On a real GPU");
  addParagraphs(panel, lesson.on_real_gpu);
  const row = add(panel, "div", "", "row");
  (stop.exercise ? addLink(row, "Try the exercise →", {lesson: id, tab: "exercise"}, "button lit") : addOnward(row, "button lit")).id = "next";
  halves.forEach(paint => paint());
  remember(null, {}, () => progress.compared = [...new Set([...progress.compared, id])]);
}

// Gives the element for the files, and the panel.
function showTask(sheet) {
  const {exercise} = stop;
  const files = add(sheet, "div");
  const panel = add(sheet, "section", "", "panel");
  add(panel, "h2", exercise.title);
  if (exercise.worth) add(panel, "p", `Assigned, for ${exercise.worth}. ${exercise.terms}`, "doubtful");
  addParagraphs(panel, exercise.task);
  return [files, panel];
}

function showStarter(sheet) {
  const [files, panel] = showTask(sheet);
  addSources(add(files, "div", "", "listing"), stop.exercise.files, true);
  add(panel, "p", "Checking an answer takes a compiler, which a page lacks. On a machine that has structlab, either of these checks it at each save:", "quiet");
  add(panel, "pre", `structlab serve\nstructlab watch ${stop.id}`);
  const row = add(panel, "div", "", "row");
  for (const {name, text} of stop.exercise.files)
    Object.assign(add(row, "a", "Download " + name, "button stop"), {download: name, href: "data:application/octet-stream," + encodeURIComponent(text)});
  addOnward(row, "button lit").id = "next";
}

async function showLessonRun(isCurrent) {
  const {id, lesson} = stop;
  const {tab} = place;
  const shown = await lessonRun(tab);
  if (!isCurrent()) return;
  const [text, next] = tab === "broken" ? ["The fix →", "fixed"] : ["Compare →", "compare"];
  await openRun(shown, {
    isLesson: true, start: stepsLeftAt.get(`${id}.${tab}`) ?? 0, onward: {text, place: {lesson: id, tab: next}},
    prediction: tab === "broken" && lesson.choices[progress.predictions[id]],
  });
}

function showHeader(title) {
  get("title").textContent = title;
  document.title = (stop ? `${title} - ${tabs[place.tab] ?? "Your run"}` : title) + " - structlab";
  get("home").hidden = !stop && place.program === undefined;
  get("tabs").hidden = !stop;
  get("tabs").replaceChildren();
  for (const tab of stop ? tabsOf(stop) : []) {
    const link = addLink(get("tabs"), tabs[tab], {lesson: stop.id, tab});
    if (tab === (place.tab === "attempt" ? "exercise" : place.tab)) link.setAttribute("aria-current", "page");
  }
}

async function showCourse(isCurrent) {
  const sheet = get("sheet");
  await loadProgress();
  if (!isCurrent()) return;
  if (!Object.keys(place).length && programs.length) setPlace({program: 0});
  stop = course.stops.find(each => each.id === place.lesson) ?? null;
  if (!stop && programs[place.program]) return showProgram(isCurrent);
  if (!stop) {
    if (place.lesson) notify("This course has no lesson by that name.");
    place = {tab: "map"};
    showHeader("How structs travel between host and GPU");
    return showMap(Object.assign(sheet, {className: "map"}));
  }
  const isAttempt = place.tab === "attempt" && kind === "live" && stop.exercise;
  if (!tabsOf(stop).includes(place.tab) && !isAttempt) setPlace({tab: stop.lesson && stop.id in progress.predictions ? "broken" : tabsOf(stop)[0]});
  if (progress.lesson !== stop.id) remember("open", {}, () => progress.lesson = stop.id);
  showHeader((stop.lesson ? stop.lesson.number + ". " : "") + stop.title);
  sheet.className = place.tab;
  if (place.tab === "predict") return showQuestion(sheet);
  if (isAttempt) return followRun(isCurrent, {text: "← Exercise", place: {lesson: stop.id, tab: "exercise"}});
  if (place.tab === "exercise") return kind === "live" ? showExercise(sheet, isCurrent) : showStarter(sheet);
  const waiting = add(sheet, "p", kind === "live" ? "Compiling and running the program…" : "Loading…", "quiet");
  const both = await (place.tab === "compare" ? Promise.all([lessonRun("broken"), lessonRun("fixed")]) : lessonRun(place.tab)).finally(() => waiting.remove());
  if (isCurrent()) return place.tab === "compare" ? showComparison(sheet, ...both) : showLessonRun(isCurrent);
}

function keysOfCourse() {
  if (!course) return {};
  const open = wanted => () => location.hash = addressOf(wanted);
  const isUnfinished = run && setting.isLesson && run.steps[step]?.number < run.key && !thread;
  return {
    ...Object.fromEntries((stop ? tabsOf(stop) : []).map(tab => [tab[0], open({lesson: stop.id, tab})])),
    m: open({tab: "map"}), Enter: () => isUnfinished ? stepBy(1) : (run ? setting.onward && get("onward") : get("next"))?.click(), ...keysOfSheet,
  };
}
