/** Has the browser download what is at an address. */
export function saveFrom(address: string, name = ""): void {
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
}

export function saveBlob(blob: Blob, name: string): void {
  const address = URL.createObjectURL(blob);
  saveFrom(address, name);
  URL.revokeObjectURL(address);
}

/** A title as the stem of a file's name. */
export const stemOf = (title: string): string =>
  title
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.slice(0, 10)
    .join("-") ?? "chart";
