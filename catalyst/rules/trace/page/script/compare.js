// Finds what a step did to each node.

import { limits, lineOf, nodes, parentsIn } from "./trace.js";

/**
 * Marks the nodes of two trees. One object in both is shared. The rest pair up, first those with the
 * same line, which were only copied, and then those with the same name. The others are new or removed.
 * A copy has moved if the nearest paired node above it was not above it before.
 * @param {number} before @param {number} after
 */
export function compare(before, after) {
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
