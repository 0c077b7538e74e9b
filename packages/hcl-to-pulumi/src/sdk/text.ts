const WIDTH = 110;

/** A property's name as it is written in a type or an object literal. */
export function propertyKey(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) ? name : JSON.stringify(name);
}

function wrap(line: string): string[] {
  const lines = [""];
  for (const word of line.split(/(?<=\S) /)) {
    const last = lines.length - 1;
    if (lines[last] && lines[last].length + word.length >= WIDTH) lines.push(word);
    else lines[last] += lines[last] ? ` ${word}` : word;
  }
  return lines;
}

/** A documentation comment and its line break, or nothing. A provider's text cannot end the comment. */
export function docComment(paragraphs: readonly (string | false | undefined)[], indent = ""): string {
  const text = paragraphs
    .map((each) => each && each.trim())
    .filter(Boolean)
    .join("\n\n");
  if (text === "") return "";
  const lines = text
    .replaceAll("*/", "*\\/")
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .flatMap(wrap);
  if (lines.length === 1) return `${indent}/** ${lines[0]} */\n`;
  return `${indent}/**\n${lines.map((line) => `${indent} * ${line}`.trimEnd()).join("\n")}\n${indent} */\n`;
}
