import type { AssertionResult, Condition, JudgeAssertion, Verdict } from "./assertions.ts";
import { candidatesListed } from "./candidates.ts";
import { holds } from "./conditions.ts";

type Result = Pick<AssertionResult, "passed" | "message" | "question">;

/** An agent may log before it answers, so the last line counts as well as the whole. */
export function checkAnswer(condition: Condition, given: string | undefined): Result {
  const answer = given?.trim();
  const found = answer === undefined ? "none was given" : `it is ${JSON.stringify(answer.slice(-500))}`;
  const lastLine = answer?.slice(answer.lastIndexOf("\n") + 1).trim();
  const meeting = [lastLine, answer].find((text) => text !== undefined && holds(condition, text));
  const listed = candidatesListed(condition, meeting);
  return {
    passed: meeting !== undefined && !listed,
    message: `Wanted an answer with ${JSON.stringify(condition)}, and ${listed ? `it ${listed}` : found}.`,
  };
}

/** The judge is the user's own code, so the first check asks its question and a second brings the verdict. */
export function checkWording(
  { judge, text }: JudgeAssertion,
  answer: string | undefined,
  verdict: Verdict | undefined,
): Result {
  const subject = text === undefined ? answer : typeof text === "string" ? text : JSON.stringify(text);
  if (!subject || /^\{\{[^{}]*\}\}$/.test(subject)) return { passed: false, message: "There is no text to judge." };
  if (!verdict) return { passed: false, message: "No judge has read it.", question: { rubric: judge, text: subject } };
  return {
    passed: verdict.passed,
    message: verdict.reason ?? `The judge ${verdict.passed ? "accepted" : "refused"} it.`,
  };
}
