// Draws trees.

import { compare } from "./compare.js";
import { button, byId, element } from "./dom.js";
import { select } from "./inspector.js";
import { below, limits, nodes, sizes, state, texts, wordsOf } from "./trace.js";

/** A tree with more nodes than this starts with its shared subtrees folded, and is drawn narrower. */
const largeTree = 24;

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
export function drawLine(id, { kind, twin = id }, strike = !state.before) {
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
export function drawTrees(roots, markOf, startsFolded) {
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
export function drawStep(step) {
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
