// The looks, the keys, and which page the address asks for.
let given = null;
const looksName = "structlab.looks";

function setLooks(changes) {
  for (const [name, on] of Object.entries(changes)) root.classList.toggle(name, !!on);
  setPressed("large", root.classList.contains("large"));
  showRunNow();
  halves.forEach(paint => paint());
}

function toggleLook(name) {
  const change = {[name]: !root.classList.contains(name)};
  setLooks(change);
  store(looksName, {version: 1, ...stored(looksName), ...change});
}

async function show() {
  const number = ++showing;
  const isCurrent = () => number === showing;
  clearTimeout(addressTimer);
  if (stop && run?.steps.length) stepsLeftAt.set(`${stop.id}.${place.tab}`, run.steps[step].number);
  place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  document.body.setAttribute("aria-busy", true);
  closeRun();
  notify("");
  [keysOfSheet, halves] = [{}, []];
  get("sheet").replaceChildren();
  scrollTo(0, 0);
  if (number > 1) get("title").focus();
  try {
    await (course ? showCourse(isCurrent) : openRun(given.run));
  } catch (error) {
    if (isCurrent()) notify(error.message);
  }
  if (isCurrent()) document.body.removeAttribute("aria-busy");
}

const keysOfLooks = {t: () => toggleLook("light"), "+": () => toggleLook("large"), "?": () => get("keys").showModal(), F1: () => get("keys").showModal()};

function onKey(event) {
  const {key, target} = event;
  if (event.ctrlKey || event.altKey || event.metaKey || get("keys").open) return;
  if (key === "Escape") notify("");
  if (target.matches("input:not([type=range]), select")) return key === "Escape" ? get("memory").focus() : undefined;
  const across = {ArrowLeft: -1, ArrowRight: 1}[key];
  if (array && event.shiftKey && across) return moveInArray(across);
  const presses = (key === "Enter" && target.matches("button, a")) || (key === " " && target.matches("button"));
  const scrolls = /^Arrow(Up|Down)$/.test(key) && (get("told").contains(target) || !get("words").hidden);
  const action = (target === get("source") && keysOfSource()[key]) || (!presses && !scrolls && {...keysOfLooks, ...keysOfCourse(), ...keysOfRun()}[key]);
  if (!action) return;
  event.preventDefault();
  action();
}

async function start() {
  given = await unpacked(get("data").textContent);
  const {light, large} = stored(looksName) ?? {};
  setLooks({light: given.light ?? light ?? matchMedia("(prefers-color-scheme: light)").matches, large});
  ({course, programs = []} = given);
  if (!course) document.title = get("title").textContent = given.title;
  for (const [id, key] of Object.entries({large: "+", theme: "t", help: "?"})) get(id).onclick = keysOfLooks[key];
  get("notice").onclick = () => notify("");
  listenToRun();
  listenToArray();
  listenToThread();
  document.addEventListener("keydown", onKey);
  addEventListener("hashchange", show);
  addEventListener("resize", () => halves.forEach(paint => paint()));
  await show();
}

start().catch(error => notify(`This page could not start: ${error.message}. It needs a browser from 2023 or later.`));
