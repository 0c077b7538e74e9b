// Loaded with `--import`, so that a process tells its exact peak of memory, which sampling could miss.
import { writeFileSync } from "node:fs";

process.on("exit", () => writeFileSync(process.env.BENCH_PEAK_FILE!, String(process.resourceUsage().maxRSS / 1024)));
