// The two ways to ask, as tabs.

import { byId } from "../dom.js";

const tabs = [byId("ask-tab"), byId("edit-tab")];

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
    const next = { ArrowLeft: 1 - index, ArrowRight: 1 - index, Home: 0, End: 1 }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    tabs[next].click();
    tabs[next].focus();
  });
});
