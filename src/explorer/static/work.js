// One work: its genres, lead, level, scenes and curves.
import { card, chips, clock, el, heading } from "./dom.js";
import { bars, curves, figure, inert } from "./plots.js";
import { ask } from "./server.js";

function timeline(scenes) {
  const timed = scenes[0].start_ms !== null;
  const span = (scene) => (timed ? [scene.start_ms / 60_000, scene.end_ms / 60_000] : [scene.first_unit, scene.last_unit + 1]);
  const place = (scene) => (timed ? clock(scene.start_ms) : (scene.chapter ?? `Sentence ${scene.first_unit + 1}`));
  const trace = {
    type: "bar", orientation: "h", y: scenes.map(() => 0), base: scenes.map((scene) => span(scene)[0]),
    x: scenes.map((scene) => span(scene)[1] - span(scene)[0]),
    marker: { color: scenes.map((_, i) => (i % 2 ? "#e39a8f" : "#c8402f")), line: { color: "#fff", width: 1 } },
    hovertext: scenes.map((scene) => `<b>${inert(place(scene))}</b> ${inert(scene.keywords.join(", "))}`), hoverinfo: "text",
  };
  const layout = { xaxis: { title: { text: timed ? "minutes" : "sentences" }, showgrid: false }, yaxis: { visible: false }, margin: { l: 8, r: 8, t: 0, b: 40 } };
  const lines = scenes.map((scene) =>
    el("li", {}, el("span.score", {}, place(scene)), " ", el("span.title", {}, scene.keywords.join(", ")), el(".faint", {}, scene.opening)),
  );
  return [figure(90, [trace], layout), el("ol.scenes", {}, lines)];
}

export async function workPage(state, library, show) {
  const [work, scenes] = await Promise.all(["work", "scenes"].map((part) => ask(part, { id: state.id })));
  const genres = Object.fromEntries(Object.entries(work.predicted_genres).slice(0, 8));
  const note = (text) => el("p.faint", {}, text);
  show(
    heading(work, state.w),
    el(".columns", {},
      card("Predicted genres", work.genres_note ? note(work.genres_note) : bars([genres], { range: [0, 1] })),
      card("Predicted tags", chips(Object.keys(work.tags)), el("br"), el("h2", {}, "Top words"), chips(work.top_words)),
      card("Lead and level", work.note ? note(work.note) : [
        el(".title", {}, `${work.lead ?? "No single lead"} (${work.lead_gender})`),
        note(work.evidence.join("; ")),
        el(".title", {}, `${work.level}, difficulty ${work.difficulty.toFixed(2)}`),
        chips(work.hardest_words),
      ]),
    ),
    card(`${scenes.length} scene${scenes.length > 1 ? "s" : ""}`, timeline(scenes)),
    el(".columns", {},
      card("Sentiment", curves([work], "sentiment_curve", "VADER")),
      work.tempo_curve.length > 0 && card("Speech tempo", curves([work], "tempo_curve", "words a second")),
    ),
  );
}
