// The neighbour graph, and the same as a ranked list.
import { colourChoice, slider, weightSliders } from "./controls.js";
import { card, el, heading, link, nameOf, viewName } from "./dom.js";
import { inert, points, stage } from "./plots.js";
import { ask, updater } from "./server.js";

const MOST_EXPANDED = 8;

function entry(result, state) {
  const cosines = Object.entries(result.views).map(([view, cosine]) => `${viewName(view)}\u00a0${cosine.toFixed(2)}`);
  const shared = [...new Set([...result.shared.tags, ...result.shared.genres.slice(0, 2)].map((word) => word.toLowerCase()))];
  return el("li", {},
    el(".line", {}, link(nameOf(result), "/similar", { ...state, id: result.id, expand: [] }, "a.title"), el("span.score", {}, result.score.toFixed(2))),
    shared.length > 0 && el(".faint", {}, `Both: ${shared.join(", ")}`),
    el(".line.faint", {}, el("span", {}, cosines.join(" · ")), link("compare", "/compare", { a: state.id, b: result.id, w: state.w }, "a.link")),
  );
}

function graph({ nodes, edges }, state, library) {
  const isOpen = (node) => node.id === state.id || state.expand.includes(node.id);
  const scores = edges.map((edge) => edge[2]);
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  const lines = edges.map(([a, b, score]) => ({
    type: "line", layer: "below", x0: nodes[a].place[0], y0: nodes[a].place[1], x1: nodes[b].place[0], y1: nodes[b].place[1],
    line: { color: "#cfccc2", width: 0.7 + (2.8 * (score - least)) / (most - least || 1) },
  }));
  const short = (title) => (title.length > 26 ? `${title.slice(0, 25)}…` : title);
  const labels = nodes.map((node) => ({
    x: node.place[0], y: node.place[1], yshift: isOpen(node) ? -25 : -19, showarrow: false, bgcolor: "#ffffffb0", borderpad: 0,
    text: isOpen(node) ? `<b>${inert(short(node.title))}</b>` : inert(short(node.title)), font: { size: nodes.length > 45 ? 10 : 12 },
  }));
  const style = (some) => ({ size: some.map((node) => (isOpen(node) ? 30 : 19)), opacity: 1, line: { color: "#fff", width: 2 } });
  return [points(nodes, state.colour, library, style), { shapes: lines, annotations: labels }];
}

export async function similarPage(state, library, show) {
  const [top, plot, list] = [el(""), el(".plot"), el("ol.results")];
  const update = updater(state, async () => {
    const answer = await ask("similar", { id: state.id, k: state.k, w: state.w, expand: state.expand });
    top.replaceChildren(heading(answer.nodes[0], state.w));
    list.replaceChildren(...answer.results.map((result) => entry(result, state)));
    await stage(plot, ...graph(answer, state, library), toggle);
  });
  function toggle(id) {
    const expand = state.expand.includes(id) ? state.expand.filter((other) => other !== id) : [...state.expand, id];
    update({ expand: id === state.id ? [] : expand.slice(0, MOST_EXPANDED) });
  }
  const controls = el("section.card.controls", {},
    el("h2", {}, "Weights"),
    weightSliders(library, state.w, "input", (w) => update({ w })),
    el("h2", {}, "Graph"),
    slider("neighbours", { min: 5, max: 25, value: state.k ?? 10 }, "input", (k) => update({ k })),
    colourChoice(state, update),
    el("p.faint", {}, "Click a work to expand it. Nearer works have shorter, thicker edges."),
  );
  show(top, el(".explore", {}, controls, el(".card.stage", {}, plot), card("Nearest", list)));
  await update({});
}
