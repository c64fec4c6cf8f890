/** What each kind of chart looks like, in the page's own colours. */

import type { Data, Layout } from "plotly.js-geo-dist-min";

export interface Chart {
  kind: "map" | "bars" | "histogram" | "funnel" | "curve";
  name: string;
  axis: string;
  unit: string;
  labels: string[];
  values: number[];
  links: string[];
  edges?: number[];
  across?: number[]; // where a curve has each value
  intervals?: [low: number, high: number][];
  places?: [longitude: number, latitude: number][];
}

interface Figure {
  data: Data[];
  layout: Layout;
}

const BAR_HEIGHT = 24;
const LETTER_WIDTH = 14; // a label may take half of the chart's width

export function figureOf(chart: Chart, width: number): Figure {
  const { data, layout } = { map, bars, histogram, funnel, curve }[chart.kind](chart, width);
  const shared = {
    paper_bgcolor: token("card"),
    plot_bgcolor: token("card"),
    font: { family: token("interface"), color: token("quiet"), size: 12 },
    hoverlabel: { bgcolor: token("panel"), bordercolor: token("edge"), font: { color: token("text") } },
    margin: { l: 8, r: 8, t: 8, b: 8 },
    showlegend: false,
  };
  return { data, layout: { ...shared, ...layout } };
}

function map(chart: Chart, width: number): Figure {
  const largest = Math.max(...chart.values);
  const scale = Math.min(1, width / 800);
  const points = {
    type: "scattergeo",
    lon: chart.places?.map(([longitude]) => longitude),
    lat: chart.places?.map(([, latitude]) => latitude),
    marker: {
      size: chart.values.map((value) => 5 + 22 * scale * Math.sqrt(value / largest)),
      color: token("accent"),
      opacity: 0.7,
      line: { color: token("card"), width: 0.5 },
    },
    ...hover(chart),
  };
  const geo = {
    fitbounds: false,
    projection: { type: "mollweide" },
    bgcolor: token("card"),
    showland: true,
    landcolor: token("line"),
    showcoastlines: false,
    framecolor: token("line"),
  };
  return { data: [points], layout: { geo, dragmode: false } };
}

function bars(chart: Chart, width: number): Figure {
  const trace = { type: "bar", orientation: "h", x: chart.values, marker: { color: token("accent") } };
  return { data: [{ ...trace, ...hover(chart) }], layout: lying(chart, width) };
}

/** Each loss hangs from what was left before it. The first and last bars are wholes. */
function funnel(chart: Chart, width: number): Figure {
  const last = chart.values.length - 1;
  let left = 0;
  const base = chart.values.map((value, index) => {
    left += value;
    return index === 0 || index === last ? 0 : left;
  });

  const color = chart.values.map((value) => token(value < 0 ? "wave" : "accent"));
  const trace = { type: "bar", orientation: "h", x: chart.values.map(Math.abs), base, marker: { color } };
  return { data: [{ ...trace, ...hover(chart) }], layout: lying(chart, width) };
}

function histogram(chart: Chart): Figure {
  const edges = chart.edges?.map(String) ?? [];
  const trace = { type: "bar", y: chart.values, marker: { color: token("accent") } };
  const layout = {
    xaxis: { ...named(edges, Infinity), tickvals: edges.map((_, index) => index + 0.5), title: { text: chart.axis } },
    yaxis: counted(chart),
    bargap: 0.08,
    hovermode: "x",
  };
  return { data: [{ ...trace, ...hover(chart) }], layout };
}

function curve(chart: Chart): Figure {
  const mode = chart.values.length > 30 ? "lines" : "lines+markers";
  const trace = { type: "scatter", mode, x: chart.across, y: chart.values, line: { color: token("accent") } };
  const reach = (side: 0 | 1) => chart.intervals?.map((ends, at) => Math.abs(ends[side] - chart.values[at]!));
  const whiskers = chart.intervals && { error_y: { arrayminus: reach(0), array: reach(1), color: token("edge") } };
  const layout = {
    xaxis: { ...counted(chart), title: { text: chart.axis }, showgrid: false, rangemode: "tozero" },
    yaxis: { ...counted(chart), rangemode: whiskers ? "normal" : "tozero", exponentformat: "e" },
    hovermode: "x",
    height: 260,
  };
  return { data: [{ ...trace, ...whiskers, ...hover(chart) }], layout };
}

function lying(chart: Chart, width: number): Layout {
  return {
    height: 70 + BAR_HEIGHT * Math.max(chart.values.length, 4),
    xaxis: counted(chart),
    yaxis: { ...named(chart.labels, width / LETTER_WIDTH), autorange: "reversed" },
    hovermode: "y",
  };
}

function named(labels: string[], most: number) {
  const shortened = labels.map((label) => (label.length > most ? `${label.slice(0, most - 1)}…` : label));
  return {
    tickvals: labels.map((_, index) => index),
    ticktext: shortened.map(plain),
    ticklabelstandoff: 6,
    automargin: true,
    fixedrange: true,
    showgrid: false,
    zeroline: false,
  };
}

function counted(chart: Chart) {
  return { title: { text: chart.unit }, gridcolor: token("line"), zeroline: false, automargin: true, fixedrange: true };
}

function hover(chart: Chart) {
  const number = (value = 0) => value.toLocaleString("en", { maximumSignificantDigits: value < 100 ? 3 : 21 });
  const hovertext = chart.labels.map(
    (label, index) => `${plain(label)}<br>${chart.unit}: ${number(Math.abs(chart.values[index] ?? 0))}`,
  );
  return { hovertext, hoverinfo: "text" };
}

/** Plotly reads a little HTML in its labels, and a language's name is a depositor's text. */
function plain(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("$", "&#36;");
}

function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
