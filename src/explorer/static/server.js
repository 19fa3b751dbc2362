// Asking the server, and keeping the address in step with the page.
import { address } from "./dom.js";

let waiting = 0;

export async function ask(path, parameters, options) {
  document.body.classList.toggle("busy", ++waiting > 0);
  try {
    const response = await fetch(address(`/api/${path}`, parameters), options);
    const answer = await response.json();
    if (response.ok) return answer;
    throw new Error(typeof answer.detail === "string" ? answer.detail : "The address has a missing or wrong value.");
  } finally {
    document.body.classList.toggle("busy", --waiting > 0);
  }
}

export function say(error) {
  Object.assign(document.querySelector("#message"), { textContent: error?.message ?? "", hidden: !error });
}

export function go(target) {
  history.pushState(null, "", target);
  dispatchEvent(new PopStateEvent("popstate"));
}

// Changes `state` and the address, and redraws. While one redraw runs, only the latest change waits for its turn.
export function updater(state, redraw) {
  const path = location.pathname;
  let running = false;
  let stale = false;
  return async (changes) => {
    Object.assign(state, changes);
    stale = true;
    if (running) return;
    running = true;
    while (stale && location.pathname === path) {
      stale = false;
      history.replaceState(null, "", address(path, state));
      await redraw().then(() => say(), say);
    }
    running = false;
  };
}
