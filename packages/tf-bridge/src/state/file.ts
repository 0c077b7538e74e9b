import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { MAX_SIZE } from "../limits.ts";
import { StateError, tooLarge } from "./read.ts";

/** The text of a state file. One that is too large is refused unread. */
export async function readStateFile(file: string): Promise<string> {
  const unreadable = ({ code }: NodeJS.ErrnoException): never => {
    throw new StateError(`The state file ${file} cannot be read (${code}). Check its path.`);
  };
  if ((await stat(file).catch(unreadable)).size > MAX_SIZE) throw tooLarge();
  // A pipe has no size, and may have no end.
  const bytes = await buffer(createReadStream(file, { end: MAX_SIZE, highWaterMark: 1 << 20 })).catch(unreadable);
  if (bytes.length > MAX_SIZE) throw tooLarge();
  return new TextDecoder().decode(bytes);
}
