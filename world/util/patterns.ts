import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";

export const MAX_PATTERN = 2000;

const compiled = new LRUCache<string, RE2JS | false>({
  max: 500,
  memoMethod(pattern) {
    try {
      return RE2JS.compile(RE2JS.translateRegExp(pattern));
    } catch {
      return false;
    }
  },
});

/** A user's pattern runs in linear time, or one request could stall every session. That rules out look-arounds. */
export const compilePattern = (pattern: string): RE2JS | undefined =>
  (pattern.length <= MAX_PATTERN && compiled.memo(pattern)) || undefined;

/** True for a pattern that cannot be checked. */
export const matchesPattern = (pattern: string, text: string): boolean =>
  compilePattern(pattern)?.matcher(text).find() ?? true;
