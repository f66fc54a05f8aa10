// Drives the page for browser_test.go, from a page that holds it in a frame. It is no part of the page.

export {};

/** Each action is a key to press, or else a selector whose elements' texts are reported. @type {string[]} */
const actions = JSON.parse(new URLSearchParams(location.search).get("actions") ?? "[]");

window.addEventListener("load", () => {
  const page = frames[0].document;
  const reports = [];
  for (const action of actions) {
    if (action.startsWith("press ")) {
      page.dispatchEvent(new KeyboardEvent("keydown", { key: action.slice("press ".length) }));
    } else {
      reports.push([...page.querySelectorAll(action)].map((found) => found.textContent));
    }
  }
  document.body.textContent = JSON.stringify(reports);
});
