import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";

/** Does what a message about an unfinished migration says, and nothing else. It gives whether the message said so. */
export function followAdvice(message, out, env) {
  if (!message.includes(`delete ${out},`)) return false;
  for (const [, words] of message.matchAll(/^ {2}pulumi (.*)$/gm)) {
    try {
      execFileSync("pulumi", words.split(" "), { cwd: out, env, stdio: "pipe", encoding: "utf8" });
    } catch (error) {
      if (!/no stack named/.test(error.message)) throw error;
    }
  }
  if (existsSync(out)) rmSync(out, { recursive: true });
  return true;
}
