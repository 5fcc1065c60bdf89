// The ways to ask, as tabs.

import { byId } from "../dom.js";

const tabs = ["ask-tab", "edit-tab", "table-tab", "story-tab"].map(byId);

export function showTab(name) {
  for (const tab of tabs) {
    const chosen = tab.id === `${name}-tab`;
    tab.setAttribute("aria-selected", chosen);
    tab.tabIndex = chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = !chosen;
  }
}

tabs.forEach((tab, index) => {
  tab.addEventListener("click", () => showTab(tab.id.replace("-tab", "")));
  tab.addEventListener("keydown", (event) => {
    const last = tabs.length - 1;
    const [before, after] = [index ? index - 1 : last, index < last ? index + 1 : 0];
    const next = { ArrowLeft: before, ArrowRight: after, Home: 0, End: last }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    tabs[next].click();
    tabs[next].focus();
  });
});
