// Building pages. Strings always become text nodes, so a title or a line can never become markup.

export function el(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = Object.assign(document.createElement(tag || "div"), properties);
  node.classList.add(...classes);
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

export function address(path, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([name, values]) => [values].flat().map((value) => [name, value]));
  const query = new URLSearchParams(pairs.filter(([, value]) => value)).toString();
  return query ? `${path}?${query}` : path;
}

export const link = (text, path, parameters, style = "a") => el(style, { href: address(path, parameters) }, text);
export const card = (title, ...children) => el("section.card", {}, el("h2", {}, title), ...children);
export const chips = (words) => el(".chips", {}, words.map((word) => el("span.chip", {}, word)));
export const nameOf = (work) => (work.year ? `${work.title} (${work.year})` : work.title);
export const viewName = (view) => view.replaceAll("_", " ");
export const clock = (ms) => `${Math.floor(ms / 3_600_000)}:${new Date(ms).toISOString().slice(14, 19)}`;

export function traits(work) {
  const lead = (work.lead || work.lead_gender !== "unknown") && `Lead: ${work.lead ?? "no one"}, ${work.lead_gender}`;
  const facts = [lead, work.level && `Level: ${work.level}`].filter(Boolean);
  const row = chips(work.genres.slice(0, 6));
  row.append(...facts.map((fact) => el("span.chip.fact", {}, fact)));
  return row;
}

export function heading(work, w) {
  const pages = [["Similar", "/similar"], ["The work", "/work"], ["Compare", "/compare"], ["On the map", "/map"]];
  const tabs = pages.map(([text, path]) => {
    const tab = link(text, path, { [path === "/compare" ? "a" : "id"]: work.id, w });
    if (path === location.pathname) tab.ariaCurrent = "page";
    return tab;
  });
  document.title = `${nameOf(work)} · talkies`;
  return el(".heading", {}, el("", {}, el("h1", {}, nameOf(work)), traits(work)), el("nav.tabs", {}, tabs));
}

export function table(header, rows) {
  const cell = (value) => (typeof value === "number" ? value.toFixed(Math.abs(value) < 1 ? 3 : 2) : (value ?? "–"));
  const titles = header.map((text, i) => el(i ? `th.side${i - 1}` : "th", {}, text));
  return el("table", {}, titles.length > 0 && el("tr", {}, titles), rows.map((row) => el("tr", {}, row.map((value) => el("td", {}, cell(value))))));
}
