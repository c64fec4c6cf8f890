/** The little of Plotly that is used here. Its partial bundles come without types. */

declare module "plotly.js-*" {
  export type Data = Record<string, unknown>;
  export type Layout = Record<string, unknown> & { height?: number };

  interface Plot extends HTMLElement {
    on(name: "plotly_click", listener: (event: { points: { pointIndex: number }[] }) => void): void;
  }

  const Plotly: {
    newPlot(element: HTMLElement, data: Data[], layout: Layout, options: object): Promise<Plot>;
    react(element: HTMLElement, data: Data[], layout: Layout, options: object): Promise<Plot>;
    downloadImage(plot: Plot, options: object): Promise<string>;
  };
  export default Plotly;
}
