/** Keeps empty filters out of a page's address, so that it stays short enough to share. */

export function tidyFilters(form: HTMLElement): void {
  form.addEventListener("formdata", ({ formData }: FormDataEvent) => {
    for (const [name, value] of [...formData]) {
      if (value === "") {
        formData.delete(name);
      }
    }
  });
}
