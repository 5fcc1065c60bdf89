// The API key: asked for when the server wants one, and kept for as long as this tab is open.

import { byId } from "../dom.js";

const SLOT = "whyso-api-key";
const dialog = byId("key-dialog");
const input = byId("key");

export const storedKey = () => sessionStorage.getItem(SLOT);

/** Resolves to whether there is a new key to try. Requests that are refused together share one dialog. */
export async function askForKey(refused) {
  if (storedKey() !== refused && storedKey()) return true;
  sessionStorage.removeItem(SLOT);
  if (!dialog.open) {
    byId("key-refused").textContent = refused ? "The server did not accept that key." : "";
    dialog.returnValue = "";
    dialog.showModal();
  }
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  return dialog.returnValue === "given";
}

byId("key-cancel").addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => {
  if (dialog.returnValue === "given") sessionStorage.setItem(SLOT, input.value.trim());
  input.value = "";
});
