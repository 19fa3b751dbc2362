// The title finder and the sliders.
import { el, nameOf, viewName } from "./dom.js";
import { ask, say } from "./server.js";

export function finder(placeholder, choose) {
  const input = el("input", { type: "search", placeholder, ariaLabel: placeholder, role: "combobox", autocomplete: "off" });
  const list = el("ul", { role: "listbox", hidden: true });
  let works = [];
  let current = 0;
  let answered = Promise.resolve();

  function pick(work) {
    [input.value, list.hidden, works] = ["", true, []];
    choose(work);
  }
  function show() {
    const options = works.map((work, i) =>
      el("li", { role: "option", ariaSelected: i === current, onmousedown: () => pick(work) }, nameOf(work)),
    );
    list.replaceChildren(...(works.length ? options : [el("li.faint", {}, "No title is like this.")]));
    list.hidden = !input.value.trim();
    input.ariaExpanded = !list.hidden;
  }
  input.oninput = () => {
    const typed = input.value;
    answered = (typed.trim() ? ask("titles", { q: typed }) : Promise.resolve([])).then((found) => {
      if (typed !== input.value) return;
      [works, current] = [found, 0];
      show();
    }, say);
  };
  input.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && works.length) {
      event.preventDefault();
      current = (current + step + works.length) % works.length;
      show();
    } else if (event.key === "Enter") {
      await answered;
      if (works.length) pick(works[current]);
    }
  };
  input.onblur = () => (list.hidden = true);
  return el(".finder", {}, input, list);
}

export function slider(text, properties, event, changed) {
  const { value, title = "", ...range } = properties;
  const input = Object.assign(el("input", { type: "range", ariaLabel: text, ...range }), { value });
  const output = el("output", {}, String(+(+value).toFixed(2)));
  input.addEventListener("input", () => (output.value = input.value));
  input.addEventListener(event, () => changed(+input.value));
  return el("label", { title }, el("span", {}, text, output), input);
}

export function choice(text, options, value, changed) {
  const items = Object.entries(options).map(([key, shown]) => el("option", { value: key, selected: key === value }, shown));
  return el("select", { ariaLabel: text, onchange: (event) => changed(event.target.value) }, items);
}

export function weightSliders(library, w, event, changed) {
  const box = el("");
  function fill(given) {
    const pairs = given?.split(",").map((part) => part.split("="));
    const weights = pairs ? Object.fromEntries(pairs.map(([view, weight]) => [view, +(weight ?? 1)])) : { ...library.weights };
    const spelt = () => Object.entries(weights).filter(([, weight]) => weight).map((pair) => pair.join("=")).join(",");
    const sliders = Object.entries(library.views).map(([view, title]) =>
      slider(viewName(view), { min: 0, max: 1, step: 0.01, value: weights[view] ?? 0, title }, event, (weight) => {
        weights[view] = weight;
        changed(spelt() || `${view}=0`);
      }),
    );
    const reset = el("button.quiet", { onclick: () => (fill(), changed(undefined)) }, "Default weights");
    box.replaceChildren(...sliders, reset);
  }
  fill(w);
  return box;
}

export const colourChoice = (state, changed) =>
  choice("Colour", { genre: "by genre", year: "by year" }, state.colour, (colour) => changed({ colour }));
