/** What has been typed and not yet saved. It outlives a reload, a crash or a dropped connection. */

function key(name: string): string {
  return `tiercel ${document.body.dataset.user} ${name}`;
}

export function recall<Value>(name: string): Value | null {
  return JSON.parse(localStorage.getItem(key(name)) ?? "null");
}

export function remember(name: string, value: unknown): void {
  localStorage.setItem(key(name), JSON.stringify(value));
}

export function forget(name: string): void {
  localStorage.removeItem(key(name));
}

/** For a field that stands alone, such as a comment. */
export function keepField(field: HTMLTextAreaElement, name: string): void {
  field.value = recall<string>(name) ?? field.value;
  field.addEventListener("input", () => remember(name, field.value));
}
