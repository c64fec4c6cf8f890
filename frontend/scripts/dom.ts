/** Finding the parts of a page that its template is known to have. */

export function part<Part extends HTMLElement>(scope: ParentNode, selector: string): Part {
  const element = scope.querySelector<Part>(selector);
  if (!element) {
    throw new Error(`The page has no ${selector}.`);
  }
  return element;
}

export function parts<Part extends HTMLElement>(scope: ParentNode, selector: string): Part[] {
  return [...scope.querySelectorAll<Part>(selector)];
}

export function parsed(html: string): Document {
  return new DOMParser().parseFromString(html, "text/html");
}

export function pause(ms: number): Promise<void> {
  return new Promise((resume) => setTimeout(resume, ms));
}
