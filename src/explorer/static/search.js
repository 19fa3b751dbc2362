// Search by subject, with filters.
import { choice } from "./controls.js";
import { address, clock, el, link, nameOf, traits } from "./dom.js";
import { ask, go } from "./server.js";

function marked(text, query) {
  const starts = (query.toLowerCase().match(/\p{L}{4,}/gu) ?? []).map((word) => word.slice(0, Math.max(4, word.length - 2)));
  return text.split(/(\p{L}+)/u).map((part) => (starts.some((start) => part.toLowerCase().startsWith(start)) ? el("mark", {}, part) : part));
}

function entry(hit, query) {
  const { text, start_ms, chapter, first_unit } = hit.passage;
  const place = start_ms === null ? (chapter ?? `Sentence ${first_unit + 1}`) : clock(start_ms);
  return el("li", {},
    el(".line", {}, link(nameOf(hit), "/work", { id: hit.id }, "a.title"), el("span.faint", {}, place)),
    traits(hit),
    el("blockquote", {}, marked(text, query)),
  );
}

export async function searchPage({ q = "", lead, level, genre }, library, show) {
  const input = el("input", { type: "search", value: q, placeholder: "an orphan finds a hidden garden", ariaLabel: "What the story is about" });
  const submit = (changes) => go(address("/search", { q: input.value.trim(), lead, level, genre, ...changes }));
  const named = (values) => Object.fromEntries(values.map((value) => [value, value]));
  const form = el("form.search.narrow", { onsubmit: (event) => (event.preventDefault(), submit()) },
    input,
    choice("Lead", { "": "Any lead", ...named(["heroine", "hero"]) }, lead, (lead) => submit({ lead })),
    choice("Level", { "": "Any level", ...named(["beginner", "intermediate", "proficient"]) }, level, (level) => submit({ level })),
    choice("Genre", { "": "Any genre", ...named(Object.keys(library.genres).sort()) }, genre, (genre) => submit({ genre })),
    el("button", {}, "Search"),
  );
  const hits = q && (await ask("search", { q, lead, level, genre }));
  const results = hits && el("section.card.narrow", {}, hits.length ? el("ol.results", {}, hits.map((hit) => entry(hit, q))) : "No work fits.");
  show(el("h1.narrow", {}, "Search stories"), form, results);
  if (!q) input.focus();
}
