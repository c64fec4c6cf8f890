/** Draws the page's charts with Plotly. It is large, so each part is fetched only when needed. */

import { part, parts } from "./dom";
import { type Chart, figureOf } from "./figures";

const OPTIONS = {
  displayModeBar: false,
  responsive: true,
  scrollZoom: false,
  topojsonURL: new URL("./", import.meta.url).href,
};

async function draw(element: HTMLElement): Promise<void> {
  const source = element.nextElementSibling!;
  const chart: Chart = JSON.parse(source.textContent ?? "");
  const { data, layout } = figureOf(chart, element.clientWidth);
  if (layout.height) {
    element.style.height = `${layout.height}px`;
  }

  const library = chart.kind === "map" ? import("plotly.js-geo-dist-min") : import("plotly.js-basic-dist-min");
  const { default: Plotly } = await library;
  const plot = await Plotly.newPlot(element, data, layout, OPTIONS);
  plot.on("plotly_click", ({ points }) => {
    const link = chart.links[points[0]?.pointIndex ?? -1];
    if (link) {
      location.assign(link);
    }
  });

  const redraw = () => {
    const fresh = figureOf(JSON.parse(source.textContent ?? ""), element.clientWidth);
    void Plotly.react(element, fresh.data, fresh.layout, OPTIONS);
  };
  // In a page's live part its numbers change, and a system may turn dark at dusk.
  new MutationObserver(redraw).observe(source, { childList: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

  part(element.closest("section") ?? document, "[data-svg]").addEventListener("click", () => {
    const { clientWidth: width, clientHeight: height } = element;
    void Plotly.downloadImage(plot, { format: "svg", filename: chart.name, width, height });
  });
}

for (const element of parts(document, "[data-chart]")) {
  void draw(element);
}
