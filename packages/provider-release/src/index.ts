export { releaseProvider, type ReleaseOptions } from "./release.ts";
