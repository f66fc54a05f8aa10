// The page of trace.WriteHTML. Text reaches the document only as text nodes, never as markup.

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const selectById = (id) => /** @type {HTMLSelectElement} */ (byId(id));

/** @type {PageData} */
const data = JSON.parse(byId("data").textContent);
const { traces = [], nodes = [], texts = [], sources = [] } = data;
const state = { trace: 0, step: 0, before: false, pruning: false };
const steps = () => traces[state.trace]?.steps ?? [];

/** A tree with more nodes than this starts with its shared subtrees folded, and is drawn narrower. */
const largeTree = 24;
/** A drawing folds what is past this many rows or levels. More pairs of nodes than this are not compared. */
const limits = { rows: 1500, levels: 150, pairs: 10000 };

/** @param {string} tag @param {string} className @param {(Node | string)[]} content */
function element(tag, className, ...content) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...content);
  return made;
}

/** @param {string} className @param {() => void} action @param {(Node | string)[]} content */
function button(className, action, ...content) {
  const made = element("button", className, ...content);
  made.addEventListener("click", action);
  return made;
}

// Comparing trees

/** @param {number} id */
const below = (id) => [...(nodes[id].inner ?? []), ...(nodes[id].children ?? [])];
/** @param {number} id */
const lineOf = (id) => texts[nodes[id].line];
/** @param {number} id */
const wordsOf = (id) => lineOf(id).match(/[\p{L}\p{N}_#]+|./gsu) ?? [];

/** How many rows each node's subtree has. @type {number[]} */
const sizes = [];
for (const id of nodes.keys()) sizes.push(below(id).reduce((sum, part) => sum + sizes[part], 1));

/** Maps the distinct nodes of a tree, in pre-order, to their parents. The root has -1. @param {number} root */
function parentsIn(root) {
  /** @type {Map<number, number>} */
  const found = new Map();
  const stack = root < 0 ? [] : [[root, -1]];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const [id, parent] = next;
    if (found.has(id)) continue;
    found.set(id, parent);
    for (const part of below(id).reverse()) stack.push([part, id]);
  }
  return found;
}

/**
 * Marks the nodes of two trees. One object in both is shared. The rest pair up, first those with the
 * same line, which were only copied, and then those with the same name. The others are new or removed.
 * A copy has moved if the nearest paired node above it was not above it before.
 * @param {number} before @param {number} after
 */
function compare(before, after) {
  const [old, now] = [parentsIn(before), parentsIn(after)];
  /** @type {Map<number, Mark>} */
  const marks = new Map();
  for (const id of old.keys()) marks.set(id, { kind: now.has(id) ? "shared" : "removed" });
  for (const id of now.keys()) if (!old.has(id)) marks.set(id, { kind: "new" });

  /** @param {Mark["kind"]} kind */
  const all = (kind) => [...marks.keys()].filter((id) => marks.get(id)?.kind === kind);
  /** @param {"line" | "name"} key @param {Mark["kind"]} kind @param {typeof inOrder} pairs */
  const pair = (key, kind, pairs) => {
    const [gone, come] = [all("removed"), all("new")].map((ids) => Map.groupBy(ids, (id) => nodes[id][key]));
    for (const [text, ids] of come) {
      for (const [id, twin] of pairs(ids, gone.get(text) ?? [])) {
        if (marks.get(id)?.kind !== "new" || marks.get(twin)?.kind !== "removed") continue;
        marks.set(id, { kind, twin }).set(twin, { kind, twin: id });
      }
    }
  };
  pair("line", "copied", inOrder);
  pair("name", "changed", likestFirst);
  for (const id of all("copied").filter((copy) => now.has(copy))) {
    const twin = marks.get(id)?.twin ?? id;
    const above = climb(now, id, (node) => marks.get(node)?.kind !== "new");
    if (above >= 0 && climb(old, twin, (node) => marks.get(node)?.twin === above) < 0) {
      marks.set(id, { kind: "moved", twin }).set(twin, { kind: "moved", twin: id });
    }
  }
  return { marks, old, now };
}

/**
 * Returns the nearest wanted ancestor of a node, or -1.
 * @param {Map<number, number>} parents @param {number} id @param {(id: number) => boolean} wanted
 */
function climb(parents, id, wanted) {
  let node = parents.get(id) ?? -1;
  while (node >= 0 && !wanted(node)) node = parents.get(node) ?? -1;
  return node;
}

/** @param {number[]} ours @param {number[]} theirs */
const inOrder = (ours, theirs) => ours.slice(0, theirs.length).map((id, i) => [id, theirs[i]]);

/** Returns all pairs, by how much of their words and origins they share. @type {typeof inOrder} */
function likestFirst(ours, theirs) {
  if (ours.length * theirs.length > limits.pairs) return inOrder(ours, theirs);
  /** @param {number} id */
  const withWords = (id) => ({ id, words: new Set([String(nodes[id].origin), ...lineOf(id).split(/\W+/)]) });
  const others = theirs.map(withWords);
  const scored = ours.map(withWords).flatMap((a) =>
    others.map((b) => {
      const common = [...a.words].filter((word) => b.words.has(word)).length;
      return { pair: [a.id, b.id], score: common / (a.words.size + b.words.size) };
    }),
  );
  return scored.sort((a, b) => b.score - a.score).map(({ pair }) => pair);
}

// Drawing trees

/**
 * Aligns two lines: their common ends, then their longest common run, and so on to both sides of that.
 * Each word gets a tag: "mark" if only the first line has it, "del" if only the second, or "".
 * @param {string[]} ours @param {string[]} theirs @returns {string[][]}
 */
function align(ours, theirs) {
  /** @param {number} i @param {number} j */
  const runAt = (i, j) => {
    let length = 0;
    while (i + length < ours.length && ours[i + length] === theirs[j + length]) length++;
    return { i, j, length };
  };
  const start = runAt(0, 0);
  let best = start;
  for (let n = 1; !start.length && n <= ours.length && ours.at(-n) === theirs.at(-n); n++) {
    best = { i: ours.length - n, j: theirs.length - n, length: n };
  }
  if (!best.length) {
    const places = Map.groupBy(theirs.keys(), (j) => theirs[j]);
    for (let i = 0; i < ours.length - best.length; i++) {
      const starts = /\w/.test(ours[i]) ? (places.get(ours[i]) ?? []).slice(0, 8) : [];
      for (const run of starts.map((j) => runAt(i, j))) if (run.length > best.length) best = run;
    }
  }
  const { i, j, length } = best;
  if (!length) return [...theirs.map((word) => [word, "del"]), ...ours.map((word) => [word, "mark"])];
  return [
    ...align(ours.slice(0, i), theirs.slice(0, j)),
    ...ours.slice(i, i + length).map((word) => [word, ""]),
    ...align(ours.slice(i + length), theirs.slice(j + length)),
  ];
}

/**
 * Returns a node's line, with its name in bold and its new words marked. If it has only lost words and
 * strike is set, those are shown struck out.
 * @param {number} id @param {Mark} mark
 */
function drawLine(id, { kind, twin = id }, strike = !state.before) {
  const words = wordsOf(id);
  let tagged = kind === "changed" ? align(words, wordsOf(twin)) : words.map((word) => [word, ""]);
  if (!strike || tagged.some(([, tag]) => tag === "mark")) tagged = tagged.filter(([, tag]) => tag !== "del");
  /** @type {{tag: string, text: string}[]} */
  const runs = [];
  let name = texts[nodes[id].name];
  for (const [word, difference] of tagged) {
    const tag = difference || (word === name ? "b" : "");
    const last = runs.at(-1);
    if (last?.tag === tag) last.text += word;
    else runs.push({ tag, text: word });
    if (tag === "b") name = "";
  }
  return element("span", "line", ...runs.map(({ tag, text }) => (tag ? element(tag, "", text) : text)));
}

/** @param {number} id @param {Mark} mark */
function drawNode(id, mark) {
  const row = button(`node ${mark.kind}`, () => select(row, id, mark), drawLine(id, mark));
  if (mark.kind !== "plain") row.title = mark.kind;
  return row;
}

/**
 * Draws trees as nested lists. What is folded is drawn when it is opened.
 * @param {number[]} roots @param {(id: number) => Mark} markOf @param {(id: number) => boolean} startsFolded
 */
function drawTrees(roots, markOf, startsFolded) {
  let rows = 0;
  /** @param {number} id @param {number} level */
  const drawItem = (id, level) => {
    const row = element("div", "row", drawNode(id, markOf(id)));
    const item = element("li", "", row);
    rows++;
    if (sizes[id] === 1) return item;

    /** @type {HTMLElement | undefined} */
    let list;
    /** @param {boolean} open @param {number} next the level of the list */
    const show = (open, next) => {
      if (open && !list) list = item.appendChild(drawList(below(id), nodes[id].inner?.length ?? 0, next));
      if (list) list.hidden = !open;
      fold.ariaExpanded = String(open);
      fold.ariaLabel = open ? "Fold" : "Unfold";
      fold.textContent = open ? "−" : `+${sizes[id] - 1}`;
    };
    const fold = button("fold", () => {
      rows = 0;
      show(fold.ariaExpanded === "false", 0);
    });
    row.append(fold);
    show(!startsFolded(id) && rows < limits.rows && level < limits.levels, level + 1);
    return item;
  };
  /** @param {number[]} ids @param {number} innerCount @param {number} level */
  const drawList = (ids, innerCount, level) => {
    const list = element("ul", "");
    for (const [i, id] of ids.entries()) {
      list.appendChild(drawItem(id, level)).classList.toggle("inner", i < innerCount);
    }
    return list;
  };
  const drawn = drawList(roots, 0, 0);
  drawn.className = "tree";
  return drawn;
}

/** @type {Record<string, string>} */
const meanings = {
  new: "made by this step",
  changed: "a node of the same kind, with other arguments",
  moved: "a node that reads the same, under another one than before",
  removed: "dropped by this step",
  copied: "a new object that reads the same, as when a child changed",
  shared: "the very same object before and after, with all below it",
};

/** @param {Step} step */
function drawStep(step) {
  const { marks, old, now } = compare(step.before, step.after);
  const [root, shown] = state.before ? [step.before, old] : [step.after, now];
  /** @param {number} id @returns {Mark} */
  const markOf = (id) => (step.landmark ? undefined : marks.get(id)) ?? { kind: "plain" };
  const large = sizes[root] > largeTree;
  const folded = (/** @type {number} */ id) => large && markOf(id).kind === "shared";
  byId("tree").className = `${large ? "large" : ""} ${state.before ? "before" : ""}`;
  byId("tree").replaceChildren(drawTrees(root < 0 ? [] : [root], markOf, folded));

  const removed = [...old.keys()].filter((id) => markOf(id).kind === "removed");
  const listed = state.before ? [] : removed.slice(0, limits.rows).map((id) => drawNode(id, markOf(id)));
  byId("removed").replaceChildren(...(listed.length ? [element("h3", "", "Removed"), ...listed] : []));

  const kinds = Map.groupBy(new Set([...shown.keys(), ...removed]), (id) => String(markOf(id).kind));
  byId("legend").replaceChildren();
  for (const [kind, meaning] of Object.entries(meanings)) {
    const count = kinds.get(kind)?.length;
    if (count) byId("legend").appendChild(element("li", `node ${kind}`, `${count} ${kind}`)).title = meaning;
  }
}

// The inspector

/** Draws a source, and marks the bytes from start to end. @param {number} index */
function drawSource(index, start = 0, end = 0) {
  const { bytes, offset } = sources[index];
  const all = Uint8Array.from(atob(bytes ?? ""), (c) => c.charCodeAt(0));
  /** @param {number} from @param {number} to */
  const text = (from, to) =>
    new TextDecoder().decode(all.subarray(Math.max(from - offset, 0), Math.max(to - offset, 0)));
  return element("pre", "source", text(0, start), element("mark", "", text(start, end)), text(end, Infinity));
}

/** @param {TreeNode} node */
function drawOrigin(node) {
  if (!node.origin) return [element("p", "note", "This node has no origin.")];
  const [source, start, end, line, column] = node.origin;
  const place = [sources[source].file, `line ${line}`, `column ${column}`].filter(Boolean).join(", ");
  return [element("p", "note", place), drawSource(source, start, end)];
}

/** @param {number} id */
function drawArguments(id) {
  const list = element("dl", "");
  const parts = new Set(below(id));
  const plain = () => /** @type {Mark} */ ({ kind: "plain" });
  for (const { name, text, nodes: held } of nodes[id].args ?? []) {
    const value = held ? drawTrees(held, plain, (part) => parts.has(part)) : element("code", "", texts[text]);
    list.append(element("dt", "", texts[name]), element("dd", held ? "trees" : "", value));
  }
  return list.childElementCount ? list : element("p", "note", "None.");
}

/** Shows the other side of a change. @param {number} id @param {Mark} mark */
function drawTwin(id, { kind, twin = id }) {
  if (kind !== "changed") return [];
  const line = element("div", "node changed", drawLine(twin, { kind, twin: id }, false));
  return [element("h3", "", state.before ? "Becomes" : "Was"), line];
}

/**
 * Shows a node of the tree, or one among the arguments of that.
 * @param {HTMLElement} row @param {number} id @param {Mark} mark
 */
function select(row, id, mark) {
  if (byId("canvas").contains(row)) {
    deselect();
    row.classList.add("selected");
  }
  const node = nodes[id];
  const patterns = texts[node.patterns].split("\n").map((name) => element("li", "", name));
  document.body.classList.add("inspecting");
  byId("details").replaceChildren(
    element("h2", "", texts[node.name]),
    ...drawTwin(id, mark),
    element("h3", "", "Origin"),
    ...drawOrigin(node),
    element("h3", "", "Product arguments"),
    drawArguments(id),
    element("h3", "", "Pattern bits"),
    element("p", "note", "All that this subtree holds. A rule that needs something else skips it."),
    element("ul", "patterns", ...patterns),
  );
  byId("inspector").scrollTop = 0;
  const marked = document.querySelector(".source mark");
  if (marked instanceof HTMLElement) marked.parentElement?.scrollTo(0, marked.offsetTop - 40);
  if (row.isConnected) row.scrollIntoView({ block: "nearest" });
}

function deselect() {
  document.querySelector(".selected")?.classList.remove("selected");
  document.body.classList.remove("inspecting");
  const origin = [...parentsIn(steps()[0]?.after ?? -1).keys()].map((id) => nodes[id].origin).find(Boolean);
  byId("details").replaceChildren(
    ...(origin ? [element("h3", "", "Source"), drawSource(origin[0])] : []),
    element("p", "note", "Select a node to see where it came from, its Product arguments and its pattern bits."),
  );
}

const changes = ".new, .changed, .moved, .removed";
const firstChange = () => byId("tree").querySelector(changes);

/** Selects the nearest node that matches, or at first the first change. @param {1 | -1} by */
function moveSelection(by, selector = "*") {
  const rows = [...byId("canvas").querySelectorAll("button.node")].filter((row) => !row.closest("[hidden]"));
  const at = rows.findIndex((row) => row.classList.contains("selected"));
  const ahead = by > 0 ? rows.slice(at + 1) : rows.slice(0, at).reverse();
  const row = at < 0 ? (firstChange() ?? rows[0]) : ahead.find((next) => next.matches(selector));
  if (!(row instanceof HTMLElement)) return;
  row.focus({ preventScroll: true });
  row.click();
}

// The pruning report

/** @param {Pruning} pruning */
function drawPruning({ rules, on, off }) {
  const sorted = (rules ?? []).toSorted((a, b) => b.off.visited - a.off.visited);
  const most = Math.max(sorted[0]?.off.visited ?? 0, 1);
  const count = new Intl.NumberFormat("en").format;
  /** @param {Work} work */
  const micros = (work) => (work.nanoseconds / 1e3).toFixed(1);
  /** @param {Work} work */
  const millis = (work) => (work.nanoseconds / 1e6).toFixed(2);
  /** @param {string} className @param {Work} work */
  const bar = (className, work) => {
    const made = element("div", `bar ${className}`);
    made.style.width = `${Math.min((100 * work.visited) / most, 100)}%`;
    return made;
  };
  /** @param {string} tag @param {(Node | string)[]} cells */
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const body = element("tbody", "");
  for (const r of sorted) {
    const breakable = r.rule.split(/(?=[A-Z])/).flatMap((word) => [element("wbr", ""), word]);
    const name = element("span", "", ...breakable, " ", element("small", "note", r.phase));
    const bars = element("div", "bars", bar("on", r.on), bar("off", r.off));
    const counts = [r.runs, r.effectiveRuns, r.on.visited, r.on.pruned, r.on.ineffective].map(count);
    body.append(row("td", [name, ...counts, micros(r.on), count(r.off.visited), micros(r.off), bars]));
  }
  const groups = row("th", ["", "", "", "Pruning on (Spark 3.2 and later)", "Pruning off", ""]);
  groups.children[3].setAttribute("colspan", "4");
  groups.children[4].setAttribute("colspan", "2");
  const titles = [
    "Rule",
    "Runs",
    "Changed",
    "Visited",
    "Skipped by bits",
    "Skipped as ineffective",
    "µs",
    "Visited",
    "µs",
  ];
  const summary =
    `With pruning the rules visited ${count(on.visited)} nodes, and the whole run took ${millis(on)} ms. ` +
    `Without it they visited ${count(off.visited)}, and it took ${millis(off)} ms.`;
  const caption =
    "A rule skips a subtree whose pattern bits lack what it needs, or in which it has changed nothing before. " +
    "A skipped subtree counts once, whatever its size. Times are the least of several runs.";
  return [
    element("h2", "", "What pruning saves"),
    element("p", "", summary),
    element("p", "note", caption),
    element("table", "", element("thead", "", groups, row("th", [...titles, "Visited, on and off"])), body),
  ];
}

// Navigation

/** @param {number} index */
function openTrace(index) {
  state.trace = index;
  const trace = traces[index];
  document.title = byId("title").textContent = trace?.title || "Trace";
  selectById("traces").selectedIndex = index;
  byId("show-pruning").hidden = !trace?.pruning;
  byId("steps").replaceChildren();
  byId("jump").replaceChildren();
  let batch = "";
  for (const [i, step] of steps().entries()) {
    if (!step.landmark && step.depth === 0 && step.batch !== batch) byId("steps").append(element("h3", "", step.batch));
    if (step.depth === 0) batch = step.batch;
    const kind = step.landmark ? "landmark" : step.depth > 0 ? "nested" : "";
    const pass = element("small", "", step.iteration > 1 ? `pass ${step.iteration}` : "");
    byId("steps").append(button(kind, () => go(i), element("span", "", step.rule), pass));
    byId("jump").append(new Option(step.rule));
  }
}

/** @param {number} index */
function go(index, before = false) {
  const last = steps().length - 1;
  state.step = Math.max(Math.min(index, last), 0);
  showPruning(false);
  deselect();
  byId("position").textContent = `${Math.min(state.step, last) + 1} / ${last + 1}`;
  byId("previous").toggleAttribute("disabled", state.step === 0);
  byId("next").toggleAttribute("disabled", state.step >= last);
  byId("failure").textContent = state.step >= last ? (traces[state.trace]?.failure ?? "") : "";
  const step = steps()[state.step];
  byId("tools").hidden = !step || Boolean(step.landmark);
  byId("canvas").hidden = !step;
  byId("rule").textContent = step?.rule ?? "No rule changed the tree";
  byId("doc").textContent = step?.doc ?? "";
  byId("where").textContent = step ? placeOf(step) : "";
  if (!step) return;

  state.before = before && !step.landmark;
  byId("show-before").ariaPressed = String(state.before);
  byId("show-after").ariaPressed = String(!state.before);
  selectById("jump").selectedIndex = state.step;
  byId("steps").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const entry = byId("steps").querySelectorAll("button")[state.step];
  entry.ariaCurrent = "step";
  entry.scrollIntoView({ block: "nearest" });
  drawStep(step);
  revealChange();
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${state.trace + 1}.${state.step + 1}`), 200);
}

/** Delays writing the step into the address, since browsers refuse to do so as fast as a key repeats. */
let addressTimer = 0;

/** @param {Step} step */
function placeOf({ phase, batch, iteration, depth, landmark }) {
  const rest = landmark ? [] : [`batch ${batch}`, `iteration ${iteration}`];
  return [phase, ...rest, depth > 0 && "run by another rule on a part of the tree"].filter(Boolean).join(" · ");
}

function revealChange() {
  const canvas = byId("canvas");
  canvas.scrollTo(0, 0);
  const change = (firstChange() ?? byId("removed").firstElementChild)?.getBoundingClientRect();
  const view = canvas.getBoundingClientRect();
  if (change && change.bottom > view.bottom - 40) canvas.scrollTop = change.top - view.top - view.height / 4;
  if (change && change.right > view.right)
    canvas.scrollLeft = Math.min(change.right - view.right + 16, change.left - view.left);
}

/** @param {boolean} show */
function showPruning(show) {
  const pruning = show ? traces[state.trace]?.pruning : undefined;
  state.pruning = Boolean(pruning);
  byId("pruning").replaceChildren(...(pruning ? drawPruning(pruning) : []));
  document.body.classList.toggle("pruning", state.pruning);
  byId("show-pruning").ariaPressed = String(state.pruning);
  if (pruning) byId("pruning").focus();
}

/** Goes to the next landmark in a direction, or else to that end. @param {1 | -1} by */
function goToLandmark(by) {
  let index = state.step + by;
  while (steps()[index] && !steps()[index].landmark) index += by;
  go(index);
}

/** Opens the step that an address such as #1.12 names. */
function followAddress() {
  const [trace, step] = location.hash
    .slice(1)
    .split(".")
    .map((number) => Number.parseInt(number, 10) - 1);
  openTrace(traces[trace] ? trace : 0);
  go(step || 0);
}

/** @type {Record<string, () => void>} */
const keys = {
  ArrowLeft: () => go(state.step - 1),
  ArrowRight: () => go(state.step + 1),
  ArrowUp: () => moveSelection(-1),
  ArrowDown: () => moveSelection(1),
  Home: () => go(0),
  End: () => go(Infinity),
  Escape: () => (state.pruning ? showPruning(false) : deselect()),
  "[": () => goToLandmark(-1),
  "]": () => goToLandmark(1),
  b: () => go(state.step, !state.before),
  f: () => document.querySelector(".selected + .fold")?.dispatchEvent(new Event("click")),
  n: () => moveSelection(1, changes),
  p: () => showPruning(!state.pruning),
};

document.addEventListener("keydown", (event) => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  const scrolls = state.pruning && ["ArrowUp", "ArrowDown", "Home", "End"].includes(event.key);
  const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !"[]".includes(event.key);
  if (!action || scrolls || shortcut || event.target instanceof HTMLSelectElement) return;
  event.preventDefault();
  action();
});
byId("previous").addEventListener("click", keys.ArrowLeft);
byId("next").addEventListener("click", keys.ArrowRight);
byId("show-pruning").addEventListener("click", keys.p);
byId("show-before").addEventListener("click", () => go(state.step, true));
byId("show-after").addEventListener("click", () => go(state.step));
byId("close").addEventListener("click", deselect);
byId("jump").addEventListener("change", () => go(selectById("jump").selectedIndex));
byId("traces").addEventListener("change", () => {
  openTrace(selectById("traces").selectedIndex);
  go(0);
  byId("traces").blur();
});
window.addEventListener("hashchange", followAddress);

for (const [i, trace] of traces.entries()) byId("traces").append(new Option(trace.title || `Trace ${i + 1}`));
byId("traces").hidden = traces.length < 2;
byId("title").hidden = traces.length >= 2;
followAddress();
