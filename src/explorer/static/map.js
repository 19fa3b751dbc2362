// The whole collection in two dimensions.
import { colourChoice, weightSliders } from "./controls.js";
import { address, el, heading } from "./dom.js";
import { inert, points, stage } from "./plots.js";
import { ask, go, updater } from "./server.js";

export async function mapPage(state, library, show) {
  const [top, plot, note] = [el("", {}, el("h1", {}, "Map of the collection")), el(".plot"), el("p.faint")];
  const update = updater(state, async () => {
    note.textContent = "Drawing the map. A large collection takes some seconds.";
    const { points: works, focus } = await ask("map", { w: state.w, id: state.id }).finally(() => (note.textContent = ""));
    note.textContent = `${works.length.toLocaleString("en")} of ${library.size.toLocaleString("en")} works. Scroll to zoom, and click one to open it.`;
    if (focus) top.replaceChildren(heading(focus, state.w));
    const pointer = focus && {
      x: focus.place[0], y: focus.place[1], text: `<b>${inert(focus.title)}</b>`, ax: 50, ay: -50, arrowhead: 2, bgcolor: "#1d2230", font: { color: "#fff" }, borderpad: 4,
    };
    const traces = points(works, state.colour, library, () => ({ size: works.length > 500 ? 6 : 13, opacity: 0.85 }));
    await stage(plot, traces, { annotations: focus ? [pointer] : [], uirevision: state.w ?? "default" }, (id) => go(address("/similar", { id, w: state.w })));
  });
  const controls = el("section.card.controls", {},
    el("h2", {}, "Weights"),
    weightSliders(library, state.w, "change", (w) => update({ w })),
    el("h2", {}, "Map"),
    colourChoice(state, update),
    note,
  );
  show(top, el(".explore.wide", {}, controls, el(".card.stage", {}, plot)));
  await update({});
}
