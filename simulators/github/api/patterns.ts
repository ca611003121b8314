import { globMatches } from "../../../world/index.ts";

/** Matches a path or a branch, where `*` stays within one segment and a `**` segment spans any number of them. */
export function pathMatches(pattern: string, path: string): boolean {
  const segments = path.split("/");
  // `**.js` and `docs**` are short for patterns with a segment of their own.
  const parts = pattern
    .replace(/\*{2,}(?=[^/*])/g, "**/*")
    .replace(/(?<=[^/*])\*{2,}/g, "*/**")
    .split("/");
  let reached = [0];
  for (const part of parts) {
    const [least = segments.length + 1] = reached;
    reached =
      part === "**"
        ? Array.from({ length: segments.length - least + 1 }, (_, step) => least + step)
        : reached.filter((at) => at < segments.length && globMatches(part, segments[at] ?? "")).map((at) => at + 1);
  }
  return reached.includes(segments.length);
}
