/** The files that someone has picked or dropped, with their paths in the folders that they chose. */

export interface Chosen {
  file: File;
  path: string;
}

export function picked(input: HTMLInputElement): Chosen[] {
  const files = Array.from(input.files ?? []);
  return files.map((file) => ({ file, path: file.webkitRelativePath || file.name }));
}

/** Call it within the event, after which the browser forgets what was dropped. */
export async function dropped(transfer: DataTransfer): Promise<Chosen[]> {
  const items = Array.from(transfer.items).filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry ? filesUnder(entry) : file ? [{ file, path: file.name }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** Such as `.DS_Store`, which nobody means to send. */
export function isHidden({ path }: Chosen): boolean {
  return path.split("/").some((name) => name.startsWith("."));
}

async function filesUnder(entry: FileSystemEntry): Promise<Chosen[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }

  // A folder's entries come a hundred or so at a time.
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Chosen[][] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) {
      return found.flat();
    }
    found.push(...(await Promise.all(some.map(filesUnder))));
  }
}
