"use strict";

// The address holds the view, so that Back, reloading and links all work. It names the section to scroll to, then
// the choices in the menus: #analysis&analysis.system=Grammar&analysis.language=sv
function readAddress() {
  const [section, ...choices] = location.hash.slice(1).split("&");
  return { section, choices: new URLSearchParams(choices.join("&")) };
}

function goTo(section, choices) {
  location.hash = [section, choices.toString()].filter(Boolean).join("&");
}

// A section keeps each of its views in a template. Returns a function that draws the view that the address names.
function setUp(section) {
  const menus = [...section.querySelectorAll("select")];
  const stage = section.querySelector(".view");
  const templates = [...section.querySelectorAll("template")];
  const choicesOf = new Map(templates.map((template) => [template, JSON.parse(template.dataset.choices)]));
  let shown = null;
  let drawn = Promise.resolve(); // Plotly fails if a chart is taken away while it is being drawn

  function draw(template) {
    stage.querySelectorAll(".chart").forEach((chart) => Plotly.purge(chart));
    stage.replaceChildren(template.content.cloneNode(true));
    stage.querySelectorAll("table").forEach(makeSortable);
    return Promise.all([...stage.querySelectorAll(".chart")].map(plot));
  }

  function show(choices) {
    let left = templates;
    menus.forEach((menu, place) => {
      const options = [...new Set(left.map((template) => choicesOf.get(template)[place]))];
      const chosen = options.includes(choices.get(menu.name)) ? choices.get(menu.name) : options[0];
      if (place > 0 && options.length > 10) options.sort();
      menu.replaceChildren(...options.map((option) => new Option(option, option, false, option === chosen)));
      menu.disabled = options.length === 1;
      left = left.filter((template) => choicesOf.get(template)[place] === chosen);
    });
    if (left[0] !== shown) {
      shown = left[0];
      drawn = drawn.finally(() => draw(left[0]));
    }
    return drawn;
  }

  section.querySelector(".heading").addEventListener("change", () => {
    const { choices } = readAddress();
    menus.forEach((menu) => choices.set(menu.name, menu.value));
    goTo(section.id, choices);
  });
  return show;
}

function plot(chart) {
  const figure = chart.firstElementChild.textContent;
  const { data, layout } = JSON.parse(figure);
  chart.style.height = `${layout.height}px`;
  const save = { name: "Save as SVG", icon: Plotly.Icons.camera, click: () => saveChart(chart, JSON.parse(figure)) };
  const config = { responsive: true, displaylogo: false, modeBarButtons: [[save, "zoom2d", "resetScale2d"]] };
  return Plotly.newPlot(chart, data, layout, config);
}

// On the page a chart has its caption and its section's menus. A saved one needs them as its title and file name.
function saveChart(chart, { data, layout }) {
  const menus = [...chart.closest("section").querySelectorAll("select")].map((menu) => menu.value);
  const view = (menus.length ? menus : [".subtitle", "h1"].map((part) => document.querySelector(part).textContent)).join(", ");
  const title = chart.closest("figure").querySelector("h3").textContent;
  const literal = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  layout.title = { text: literal(title), subtitle: { text: literal(view) }, x: 0.01, y: 1, yanchor: "top", pad: { t: 26 } };
  layout.margin.t += 100;
  const filename = `${title} ${view}`.toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-").slice(0, 120);
  const size = { width: Math.max(chart.clientWidth, 720), height: layout.height + 90 };
  return Plotly.downloadImage({ data, layout }, { format: "svg", filename, ...size });
}

// Clicks on a heading go through descending, ascending and the first order. Blanks stay last.
function makeSortable(table) {
  const rows = [...table.tBodies[0].rows];
  const headings = [...table.tHead.lastElementChild.cells];
  headings.forEach((heading, column) =>
    heading.addEventListener("click", () => {
      const order = { descending: "ascending", ascending: null, null: "descending" }[heading.getAttribute("aria-sort")];
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      const compare = (first, second) => {
        const [a, b] = [first.cells[column], second.cells[column]];
        const numeric = a.dataset.value && b.dataset.value;
        const rising = numeric ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent);
        return !a.textContent - !b.textContent || (order === "ascending" ? rising : -rising);
      };
      if (order) heading.setAttribute("aria-sort", order);
      table.tBodies[0].replaceChildren(...(order ? [...rows].sort(compare) : rows));
    }),
  );
}

const showers = [...document.querySelectorAll("section")].map(setUp);

async function followAddress() {
  const { section, choices } = readAddress();
  await Promise.all(showers.map((show) => show(choices)));
  document.getElementById(section)?.scrollIntoView();
}

document.querySelectorAll("nav a").forEach((link) =>
  link.addEventListener("click", (event) => {
    event.preventDefault(); // or the link would drop the menus' choices from the address
    goTo(link.hash.slice(1), readAddress().choices);
    followAddress();
  }),
);
addEventListener("hashchange", followAddress);
followAddress();
