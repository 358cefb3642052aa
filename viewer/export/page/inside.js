// One thread of a launch, line by line. A file has some threads; a server gives any.
let thread = null;  // with the `pack` that has its pieces
let visit = 0;
let latestWish = null;

const brief = triple => triple.join(",").replace(/(,0)+$/, "");
const numberOf = ([x, y, z], size) => x + size[0] * (y + size[1] * z);
const indexOf = (number, size) => [number % size[0], Math.floor(number / size[0]) % size[1], Math.floor(number / size[0] / size[1])];

function tripleOf(text) {
  const numbers = (text ?? "0").replace(/[()]/g, "").trim().split(/[\s,]+/);
  if (numbers.length > 3 || !numbers.every(each => /^\d{1,9}$/.test(each)))
    throw new Error("write a block or a thread as one number or as several, such as 5 or 3,1");
  return [0, 1, 2].map(axis => +(numbers[axis] ?? 0));
}

// "0–3, 32, 63".
function inRanges(numbers) {
  const all = [...new Set(numbers)].sort((one, other) => one - other);
  return all.map((each, at) => all[at - 1] !== each - 1 ? `, ${each}` : all[at + 1] !== each + 1 ? `–${each}` : "").join("").slice(2);
}

function whatIsKept(launch) {
  const {threads, refusals} = run.inside;
  if (refusals[launch]) return refusals[launch];
  const own = threads.filter(each => each.launch === launch);
  const blocks = [...new Set(own.map(each => brief(each.block)))].map(block => {
    const kept = own.filter(each => brief(each.block) === block);
    const isFlat = kept[0].size[1] * kept[0].size[2] === 1;
    const names = isFlat ? inRanges(kept.map(each => each.thread[0])) : kept.slice(0, 12).map(each => `(${brief(each.thread)})`).join(" ");
    return `thread ${names}${isFlat || kept.length <= 12 ? "" : " …"} of block ${block}`;
  });
  const kept = own.length ? blocks.join(", and ") : threads.length ? "launch " + inRanges(threads.map(each => each.launch)) : "the whole run";
  return `this page has room only for ${kept}. structlab view and structlab serve follow any thread`;
}

// With no block and no thread, it takes the one that a lesson speaks of, or else the page's first, which may be a finding's.
async function enter(wish) {
  const opening = run.inside.openings[wish.launch];
  if (opening && wish.block === undefined && wish.thread === undefined) return enter({...wish, thread: brief(opening), visit: 0});
  const from = run;
  latestWish = wish;
  try {
    if (!/^\d{1,9}$/.test(wish.launch)) throw new Error("write the launch as a number, counted from 1");
    const [launch, block, index] = [+wish.launch, tripleOf(wish.block), tripleOf(wish.thread)];
    const wanted = Number.isInteger(+wish.visit) ? Math.max(+wish.visit, 0) : undefined;
    const isAny = wish.block === undefined && wish.thread === undefined;
    const kept = run.inside.threads.find(each => each.launch === launch && (isAny || `${each.block} ${each.thread}` === `${block} ${index}`));
    const hasVisit = wanted === undefined || (kept && wanted >= kept.first && wanted < kept.first + kept.steps.length);
    if (kept && (hasVisit || kind !== "live")) return follow(kept, run.inside, wanted);
    if (kind !== "live") throw new Error(whatIsKept(launch));
    const axes = (name, triple) => Object.fromEntries(triple.map((each, axis) => [`${name}_${"xyz"[axis]}`, each]));
    const pack = await unpacked(await ask("thread", {...nameOfRun(), launch, ...axes("block", block), ...axes("thread", index), visit: wanted ?? 0}));
    if (run === from && latestWish === wish) follow(pack.threads[0], pack);
  } catch (error) {
    play(false);
    if (run === from) notify(`Not shown: ${error.message}.`);
  }
}

function follow(followed, pack, wanted = followed.start) {
  if (!thread) get("memory").scrollTop = 0;
  thread = {...followed, pack};
  array = null;
  choose(null);
  setVisit(wanted);
}

function setVisit(wanted) {
  visit = Math.max(thread.first, Math.min(wanted, thread.first + thread.steps.length - 1));
  notify("");
  setPlace({launch: thread.launch, block: brief(thread.block), thread: brief(thread.thread), visit});
  for (const name of ["launch", "block", "thread"]) get(name).value = place[name];
  showThread();
}

function goToVisit(asked) {
  const wanted = Math.max(0, Math.min(asked, thread.count - 1));
  if (thread.steps[wanted - thread.first]) return setVisit(wanted);
  if (kind === "live") return enter({...place, visit: wanted});
  setVisit(wanted);
  play(false);
  notify(`This page has steps ${thread.first + 1} to ${thread.first + thread.steps.length} of this thread. structlab view and structlab serve have them all.`);
}

function chooseThread(number) {
  const {size} = thread;
  if (number >= 0 && number < size[0] * size[1] * size[2]) enter({...place, thread: brief(indexOf(number, size))});
}

// A file may lack the very next, so it goes to the next that it has.
function moveThread(by) {
  const current = numberOf(thread.thread, thread.size);
  const distances = run.inside.threads.filter(each => each.launch === thread.launch && `${each.block}` === `${thread.block}`)
      .map(each => (numberOf(each.thread, each.size) - current) * by).filter(distance => distance > 0);
  chooseThread(current + by * (kind === "live" || !distances.length ? 1 : Math.min(...distances)));
}

function showThread() {
  const now = thread.steps[visit - thread.first];
  const {pieces, half, gap} = thread.pack;
  const finding = run.findings[now.finding];
  const story = beginStep(now.at, finding ? [finding] : []);
  for (const [at, warps] of now.warps) if (lines.has(at)) addMark(lines.get(at), warps, "device");
  finding ? tellFinding(story, finding) : now.says.forEach((text, index) => add(story, index ? "p" : "h2", text));
  if (finding) for (const caption of now.captions) add(story, "p", caption);
  if (finding) tellRemedy(story, finding);
  if (now.request) add(story, "p", `This warp ${now.request}.`, "quiet");
  add(story, "p", `Launch ${thread.launch}: ${thread.title}.` + (thread.is_stretch ? " These are only some of a long block's steps; structlab view has the rest." : ""), "quiet");
  get("words").textContent = joined(pieces, now.words);
  get("place").textContent = `line ${now.at.split(":")[1]}\n${visit + 1} / ${thread.count}`;
  Object.assign(get("visits"), {max: thread.count, value: visit + 1});

  const box = get("memory");
  const isWide = box.clientWidth >= 620 * unit();
  const [left, right] = [0, 1].map(side => Math.max(...thread.steps.map(each => each.heights[side])));
  const [width, height] = isWide ? [2 * half + gap, Math.max(left, right)] : [half, now.heights[0] + 6 + now.heights[1]];
  const scale = Math.min(box.clientWidth / width, Math.max(box.clientHeight / height, (isWide ? 1.1 : 1.2) * unit()));
  const moved = isWide ? "0 0" : `${-half - gap} ${now.heights[0] + 6}`;
  get("inside").setAttribute("viewBox", `0 0 ${width} ${height}`);
  Object.assign(get("inside").style, {width: width * scale + "px", height: height * scale + "px"});
  get("inside").innerHTML = `${joined(pieces, now.left)}<g transform="translate(${moved})">${joined(pieces, now.right)}</g>${isWide ? joined(pieces, now.pointers) : ""}`;
}

function keysOfThread() {
  const goToBarrier = by => () => {
    let at = visit + by - thread.first;
    while (thread.steps[at + by] && !thread.steps[at].barrier) at += by;
    goToVisit(thread.first + at);
  };
  const goToMistake = () => {
    const isMistake = each => each.finding !== null;
    const found = run.inside.threads.find(each => each.launch === thread.launch && each.steps.some(isMistake));
    if (found) follow(found, run.inside, found.first + found.steps.findIndex(isMistake));
  };
  const leave = () => go(step);
  return {i: leave, Escape: leave, k: goToMistake, d: goToBarrier(1), D: goToBarrier(-1),
          ArrowDown: () => moveThread(1), ArrowUp: () => moveThread(-1), "/": () => get("thread").select()};
}

function listenToThread() {
  get("visits").oninput = event => goToVisit(event.target.value - 1);
  get("thread-form").onsubmit = event => {
    event.preventDefault();
    const [launch, block, index] = ["launch", "block", "thread"].map(name => get(name).value.trim());
    enter({launch, block, thread: index, visit: +launch === thread.launch ? visit : undefined});
    get("memory").focus();
  };
  get("inside").onclick = event => {
    const {grid: [left, top, width, height], columns} = thread.steps[visit - thread.first];
    const {x, y} = new DOMPoint(event.clientX, event.clientY).matrixTransform(get("inside").getScreenCTM().inverse());
    const [across, down] = [(x - left) / width, (y - top) / height];
    const rows = Math.ceil(thread.size[0] * thread.size[1] * thread.size[2] / columns);
    if (across >= 0 && across < 1 && down >= 0 && down < 1) chooseThread(Math.floor(down * rows) * columns + Math.floor(across * columns));
  };
}
