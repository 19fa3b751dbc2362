// Two works side by side.
import { finder } from "./controls.js";
import { address, card, chips, el, heading, link, nameOf, table, traits, viewName } from "./dom.js";
import { bars, curves } from "./plots.js";
import { ask, go } from "./server.js";

export async function comparePage(state, library, show) {
  const chooser = finder("Compare with another title", (work) => go(address("/compare", { ...state, b: work.id })));
  if (!state.b) return show(heading(await ask("work", { id: state.a }), state.w), card("Compare with", chooser));

  const { works, score, cosines } = await ask("compare", { a: state.a, b: state.b, w: state.w });
  const sides = works.map((work, i) =>
    el("section.card", {},
      el("h1", {}, link(nameOf(work), "/work", { id: work.id }, `a.side${i}`)),
      traits(work),
      [["Predicted tags", Object.keys(work.tags)], ["Top words", work.top_words], ["Distinctive words", work.distinctive_words]].map(([title, words]) => [
        el("br"), el("h2", {}, title), chips(words.slice(0, 18)),
      ]),
    ),
  );
  const figures = (group, prefix = "") =>
    Object.keys({ ...works[0][group], ...works[1][group] }).map((name) => [prefix + name, ...works.map((work) => work[group][name])]);
  const byView = Object.fromEntries(Object.entries(cosines).map(([view, cosine]) => [viewName(view), cosine]));
  show(
    heading(works[0], state.w),
    el(".columns", {}, sides, card(`Similarity ${score.toFixed(2)}`, bars([byView], { range: [-1, 1] }), chooser)),
    el(".columns", {},
      card("Sentiment", curves(works, "sentiment_curve", "VADER")),
      works.some((work) => work.tempo_curve.length) && card("Speech tempo", curves(works, "tempo_curve", "words a second")),
    ),
    el(".columns", {},
      card("Style", table(["", ...works.map((work) => work.title)], [...figures("style"), ...figures("sentiment", "sentiment: "), ...figures("tempo", "tempo: ")])),
      card("Stop words in 1,000 words", bars(works.map((work) => work.stop_words))),
      works[0].parts_of_speech && card("Part-of-speech tags", bars(works.map((work) => work.parts_of_speech))),
    ),
  );
}
