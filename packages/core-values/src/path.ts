/** An attribute's name, an element's position, or a map's key. */
export type PathStep = string | number | { readonly key: string };
export type Path = readonly PathStep[];

const IDENTIFIER = /^[\p{ID_Start}_][\p{ID_Continue}-]*$/u;
const STEP = /(^|\.)([\p{ID_Start}_][\p{ID_Continue}-]*)|\[(\d+)\]|\[("(?:[^"\\]|\\.)*")\]/uy;

/** The name, key or position that a step selects. */
export function stepKey(step: PathStep): string | number {
  return typeof step === "object" ? step.key : step;
}

/** A path as HCL writes it: `rule[0].tags["a.b"]`. The root is the empty text. */
export function formatPath(path: Path): string {
  let text = "";
  for (const step of path) {
    const key = stepKey(step);
    if (typeof key === "string" && IDENTIFIER.test(key)) text += text === "" ? key : `.${key}`;
    else text += `[${JSON.stringify(key)}]`;
  }
  return text;
}

/** The steps of a written path, or undefined if the text is not one. */
export function parsePath(text: string): Path | undefined {
  const path: PathStep[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < text.length;) {
    const match = STEP.exec(text);
    if (!match) return undefined;
    const [, , name, index, quoted] = match;
    try {
      path.push(name ?? (index === undefined ? { key: JSON.parse(quoted!) as string } : Number(index)));
    } catch {
      return undefined;
    }
  }
  return path;
}
