"use strict";

// A section keeps each of its views in a template, and draws only the one that its menus name.
function setUp(section) {
  const menus = [...section.querySelectorAll("select")];
  const stage = section.querySelector(".view");
  const templates = [...section.querySelectorAll("template")];
  const choices = new Map(templates.map((template) => [template, JSON.parse(template.dataset.choices)]));
  let drawn = Promise.resolve(); // Plotly fails if a chart is taken away while it is being drawn

  function draw(template) {
    stage.querySelectorAll(".chart").forEach((chart) => Plotly.purge(chart));
    stage.replaceChildren(template.content.cloneNode(true));
    stage.querySelectorAll("table").forEach(makeSortable);
    return Promise.all([...stage.querySelectorAll(".chart")].map(plot));
  }

  function show() {
    let left = templates;
    menus.forEach((menu, place) => {
      const options = [...new Set(left.map((template) => choices.get(template)[place]))];
      const chosen = options.includes(menu.value) ? menu.value : options[0];
      if (place > 0 && options.length > 10) options.sort();
      menu.replaceChildren(...options.map((option) => new Option(option, option, false, option === chosen)));
      menu.disabled = options.length === 1;
      left = left.filter((template) => choices.get(template)[place] === chosen);
    });
    drawn = drawn.finally(() => draw(left[0]));
  }

  menus.forEach((menu) => menu.addEventListener("change", show));
  show();
}

function plot(chart) {
  const { data, layout } = JSON.parse(chart.firstElementChild.textContent);
  chart.style.height = `${layout.height}px`;
  const modeBarButtons = [["toImage", "zoom2d", "resetScale2d"]];
  const config = { responsive: true, displaylogo: false, modeBarButtons, toImageButtonOptions: { format: "svg" } };
  return Plotly.newPlot(chart, data, layout, config);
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

document.querySelectorAll("section").forEach(setUp);
