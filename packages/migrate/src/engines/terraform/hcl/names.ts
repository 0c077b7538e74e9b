/** Turns any name into a Terraform identifier: `WebServer` gives `web_server`. */
export function snakeCase(id: string): string {
  const words = id
    .replace(/(?<=[a-z\d])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, "_")
    .toLowerCase();
  return words
    .replace(/[^a-z\d]+/g, "_")
    .replace(/^_|_$/g, "")
    .replace(/^(?=\d|$)/, "_");
}
