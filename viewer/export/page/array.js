// A whole array, as a heat map beside the values around the cursor.
let array = null;  // the one that is open, with the place in it

function openArray(object, index = 0, columns = run.arrays[object]?.columns) {
  array = run.arrays[object] ? {...run.arrays[object], index, columns} : null;
  get("member").replaceChildren(...(array?.members ?? []).map(name => new Option(name)));
  isText = false;
  showRunNow();
}

function toggleArray() {
  const objects = chosen ? [chosen.dataset.target, chosen.dataset.place].map(key => parseInt(key)) : run.steps[step].objects;
  openArray(array ? null : objects.findLast(object => run.arrays[object]));
}

function moveInArray(by) {
  if (array.index + by >= 0 && array.index + by < array.count) array.index += by;
  showArray();
}

function placeInArray() {
  const columns = Math.min(Math.max(Math.floor(get("columns").value), 1), array.count);
  const numbers = (get("index").value.match(/-?\d+/g) ?? []).map(Number);
  const index = numbers.length === 2 && numbers[1] < columns ? numbers[0] * columns + numbers[1] : numbers.length === 1 ? numbers[0] : -1;
  get("index").setCustomValidity(index >= 0 && index < array.count ? "" : `An index below ${array.count}, or a row and a column`);
  if (!get("index").reportValidity()) return;
  Object.assign(array, {columns, index});
  showArray();
  get("memory").focus();
}

// Each value is a number or a word; ? was never written, … is not recorded, and a star says that it has just changed.
function cellsOf(version) {
  const isNow = version.step === run.steps[step].number;
  const cells = version.values[get("member").selectedIndex].split(",").slice(0, -1).map(listed => {
    const text = listed.replace("*", "");
    return {text, number: +text, isChanged: isNow && text !== listed, isOdd: /^(NaN|-?inf)$/.test(text)};
  });
  const finite = cells.map(cell => cell.number).filter(Number.isFinite);
  const [least, most] = [Math.min, Math.max].map(pick => finite.reduce((one, other) => pick(one, other), finite[0]));
  for (const cell of cells) {
    const level = Math.min(Math.floor((most > least ? (cell.number - least) / (most - least) : 0.3) * 16), 15) || 0;
    cell.ink = cell.isOdd ? "alarm" : cell.text === "?" ? null : cell.text === "…" ? "well" : `${cell.isChanged ? "changed-" : ""}heat-${level}`;
  }
  const counted = (words, test) => (count => count ? `${count} ${words}` : "")(cells.filter(test).length);
  const summary = [finite.length ? `from ${least} to ${most}` : "", counted("just changed, with a star", cell => cell.isChanged),
                   counted("never written", cell => cell.text === "?"), counted("not recorded", cell => cell.text === "…"),
                   counted(`NaN or infinite, the first at ${cells.findIndex(cell => cell.isOdd)}`, cell => cell.isOdd),
                   cells.length < array.count ? `only the first ${cells.length} are recorded` : ""];
  return {cells, summary: summary.filter(Boolean).join(" · ")};
}

function showArray() {
  if (!array) return;
  const {columns, index, count} = array;
  const version = array.versions.findLast(each => each.step <= run.steps[step].number);
  const {cells, summary} = version?.values ? cellsOf(version) : {
    cells: [], summary: version ? "This page had no room for its values at this step." : "It does not exist yet at this step."};
  const rows = Math.ceil(cells.length / columns);
  get("array-name").textContent = `${array.name}: ${count} elements, in rows of ${columns}`;
  get("array-summary").textContent = `[${index}] is ${cells[index]?.text ?? "…"} · ${summary}`;
  get("index").value = index;
  get("columns").value = columns;
  get("member-label").hidden = array.members.length < 2;
  get("grids").hidden = !cells.length;
  const pen = Object.assign(get("map"), {width: columns, height: Math.max(rows, 1)}).getContext("2d");
  const inks = {};
  cells.forEach((cell, at) => {
    if (!cell.ink) return;
    pen.fillStyle = inks[cell.ink] ??= getComputedStyle(root).getPropertyValue("--" + cell.ink);
    pen.fillRect(at % columns, Math.floor(at / columns), 1, 1);
  });
  const around = (at, shown, all) => [...Array(Math.min(shown, all)).keys()].map(each => each + Math.max(Math.min(at - (shown >> 1), all - shown), 0));
  const across = around(index % columns, innerWidth > 800 ? 7 : 5, columns);
  get("values").replaceChildren();
  const heading = add(get("values"), "tr", "");
  add(heading, "td");
  for (const column of across) add(heading, "th", column);
  for (const row of around(Math.floor(index / columns), 11, rows)) {
    const line = add(get("values"), "tr", "");
    add(line, "th", `[${row}]`);
    for (const at of across.map(column => row * columns + column).filter(at => cells[at])) {
      const cell = add(line, "td", cells[at].text + (cells[at].isChanged ? "*" : ""));
      Object.assign(cell.style, {background: `var(--${cells[at].ink ?? "none"})`, color: cells[at].isOdd ? "var(--panel)" : ""});
      if (at === index) cell.setAttribute("aria-current", "true");
      cell.onclick = () => moveInArray(at - array.index);
    }
  }
}

function listenToArray() {
  get("index").oninput = event => event.target.setCustomValidity("");
  get("member").onchange = showArray;
  get("array-form").onsubmit = event => { event.preventDefault(); placeInArray(); };
  get("map").onclick = ({offsetX, offsetY, target: map}) => moveInArray(
      Math.floor(offsetY / map.clientHeight * map.height) * map.width + Math.floor(offsetX / map.clientWidth * map.width) - array.index);
}
