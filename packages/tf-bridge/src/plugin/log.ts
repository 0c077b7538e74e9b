import { appendFileSync } from "node:fs";

const LEVELS = ["TRACE", "DEBUG", "INFO", "WARN", "ERROR"];

/** A provider logs JSON or plain lines. Terraform takes a line that names no level for one of `DEBUG`. */
function parsed(line: string): { level: string; text: string } {
  try {
    const { "@level": level, "@message": message, ...fields } = JSON.parse(line) as Record<string, unknown>;
    const more = Object.entries(fields).filter(([name]) => !name.startsWith("@"));
    const text = [message, ...more.map(([name, value]) => `${name}=${JSON.stringify(value)}`)].join(" ");
    return { level: String(level).toUpperCase(), text };
  } catch {
    return { level: /\[(TRACE|DEBUG|INFO|WARN|ERROR)\]/.exec(line)?.[1] ?? "DEBUG", text: line };
  }
}

/** What to do with each line of a provider's log, by `TF_LOG_PROVIDER`, `TF_LOG` and `TF_LOG_PATH`. Undefined if it is off. */
export function providerLog(name: string, env: NodeJS.ProcessEnv): ((line: string) => void) | undefined {
  const wanted = (env.TF_LOG_PROVIDER || env.TF_LOG || "OFF").toUpperCase();
  if (wanted === "OFF") return undefined;
  return (line) => {
    const { level, text } = parsed(line);
    if (LEVELS.indexOf(level) < LEVELS.indexOf(wanted)) return;
    const entry = `${new Date().toISOString()} [${level}] ${name}: ${text}\n`;
    if (env.TF_LOG_PATH) appendFileSync(env.TF_LOG_PATH, entry, { mode: 0o600 });
    else process.stderr.write(entry);
  };
}
