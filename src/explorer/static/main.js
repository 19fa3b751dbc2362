// Chooses the page for the address, and takes dropped-in files.
import { comparePage } from "./compare.js";
import { finder } from "./controls.js";
import { address, el, link, nameOf, traits } from "./dom.js";
import { mapPage } from "./map.js";
import { searchPage } from "./search.js";
import { ask, go, say } from "./server.js";
import { similarPage } from "./similar.js";
import { workPage } from "./work.js";

const main = document.querySelector("main");
const open = (work) => go(address("/similar", { id: work.id }));
const library = await ask("library").catch(say);
let visit = 0;

async function homePage(state, library, show) {
  const examples = library.examples.map((work) => el(".card", {}, link(nameOf(work), "/similar", { id: work.id }, "a.title"), traits(work)));
  const hint = "Find a title, or drop a subtitle file or a book anywhere on this page.";
  show(
    el(".hero", {}, el("h1", {}, `${library.size.toLocaleString("en")} works, by their words`), el("p.faint", {}, hint), finder("Type a title", open)),
    el(".columns", {}, examples),
  );
}

async function render() {
  const pages = { "/similar": similarPage, "/work": workPage, "/compare": comparePage, "/map": mapPage, "/search": searchPage };
  const query = new URLSearchParams(location.search);
  const state = { ...Object.fromEntries(query), expand: query.getAll("expand") };
  const mine = ++visit;
  function show(...nodes) {
    if (mine !== visit) return; // the visitor has moved on
    main.querySelectorAll(".js-plotly-plot").forEach((plot) => Plotly.purge(plot));
    main.replaceChildren(...nodes.filter(Boolean));
  }
  say();
  document.title = "talkies";
  await (pages[location.pathname] ?? homePage)(state, library, show).catch((error) => (show(), say(error)));
}

async function upload(file) {
  if (!file) return;
  if (file.size > library.max_upload_bytes) return say(new Error(`${file.name} is larger than the limit of ${library.max_upload_bytes / 2 ** 20} MB.`));
  await ask("upload", { name: file.name }, { method: "PUT", body: file }).then(open, say);
}

document.querySelector("#finder").append(finder("Find a title", open));
document.querySelector("#file").onchange = ({ target }) => upload(target.files[0]).then(() => (target.value = ""));
addEventListener("dragover", (event) => (event.preventDefault(), document.body.classList.add("dropping")));
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  upload(event.dataTransfer.files[0]);
});
addEventListener("click", (event) => {
  const target = event.target.closest("a[href^='/']");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(target.href);
  scrollTo(0, 0);
});
addEventListener("popstate", render);
if (library) render();
