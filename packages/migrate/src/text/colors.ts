import type { WriteStream } from "node:tty";
import picocolors from "picocolors";

/** Only for a terminal. The library alone would also colour a pipe or a file, wherever `CI` is set. */
export const colorsFor = (stream: WriteStream): ReturnType<typeof picocolors.createColors> =>
  picocolors.createColors(stream.isTTY === true && stream.hasColors());
