import type { Operation } from "../services/service.ts";
import type { NamedOperation } from "./operations.ts";
import { queryWordsOf, synonymsOf, wordsOf } from "./words.ts";

const WEIGHT = {
  name: 1,
  summary: 0.9,
  path: 0.3,
  synonym: 0.7,
  firstWord: 1.2,
  unaskedWord: 0.06,
  namedService: 2,
  everyday: 1.6,
  answersQuestion: 1.4,
};

const QUESTION = /^\s*(who|what|which|when|where|why|how (much|many)|is|are|was|did|does|has|have)\b/i;
const READS = /^(Gets|Lists|Reads|Finds|Tells|Shows|Checks|Compares)\b/;

interface Words {
  name: Set<string>;
  summary: Set<string>;
  path: Set<string>;
}

const indexed = new WeakMap<Operation, Words>();

function wordsIn({ operation, summary = "" }: NamedOperation): Words {
  const words = indexed.get(operation) ?? {
    name: new Set(wordsOf(operation.id)),
    summary: new Set(wordsOf(summary)),
    path: new Set(wordsOf(operation.path)),
  };
  indexed.set(operation, words);
  return words;
}

function fitOf({ name, summary, path }: Words, word: string): number {
  if (name.has(word)) return WEIGHT.name + (summary.has(word) ? 0.15 : 0);
  return summary.has(word) ? WEIGHT.summary : path.has(word) ? WEIGHT.path : 0;
}

/**
 * Rare words count more than common ones, and the first, which is usually the verb, a little more. Each word of a name
 * that was not asked for counts against it, so that the general operation comes before its special cases. Everyday
 * operations come before rare ones, and for a question, those that read before those that write.
 */
export function search(operations: NamedOperation[], query: string): NamedOperation[] {
  const wanted = queryWordsOf(query);
  const entries = operations.map((candidate) => ({
    candidate,
    words: wordsIn(candidate),
    service: wordsOf(candidate.simulator.profile.name).join(),
    score: 0,
  }));
  for (const [at, word] of wanted.entries()) {
    const fits = entries.map(({ words }) =>
      Math.max(fitOf(words, word), ...synonymsOf(word).map((synonym) => WEIGHT.synonym * fitOf(words, synonym))),
    );
    const rarity = Math.log(1 + entries.length / Math.max(1, fits.filter(Boolean).length));
    const weight = (at === 0 ? WEIGHT.firstWord : 1) * Math.sqrt(rarity);
    for (const [index, entry] of entries.entries())
      entry.score += entry.service === word ? 0.01 : (fits[index] ?? 0) * weight;
  }
  const asked = new Set(wanted.flatMap((word) => [word, ...synonymsOf(word)]));
  const isQuestion = QUESTION.test(query);
  for (const entry of entries) {
    if (entry.candidate.isEveryday) entry.score *= WEIGHT.everyday;
    if (isQuestion && READS.test(entry.candidate.summary ?? "")) entry.score *= WEIGHT.answersQuestion;
    const unasked = [...entry.words.name].filter((word) => !asked.has(word)).length;
    entry.score *= (wanted.includes(entry.service) ? WEIGHT.namedService : 1) / (1 + WEIGHT.unaskedWord * unasked);
  }
  return entries
    .filter(({ score }) => score > 0 || wanted.length === 0)
    .sort((a, b) => b.score - a.score)
    .map(({ candidate }) => candidate);
}
