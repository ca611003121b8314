import type { Command } from "commander";
import { commaList, wholeNumber } from "./flags.ts";

export function addFidelityCommands(program: Command): void {
  program
    .command("fidelity")
    .description("replay recorded traffic in fresh worlds, and score the simulators")
    .requiredOption("--recordings <dir>", "a folder of .har and .har.gz files, or one file")
    .option("--service <names>", "only these services", commaList)
    .option("--scenario <text>", "only files with this in their name, showing every exchange")
    .option("--cause <text>", "show only the exchanges that fail with such a cause")
    .option("--bodies", "show each request, and both answers where they differ")
    .option("--summary", "show only the causes and the scores")
    .option("--top <n>", "how many causes to rank", wholeNumber(0), 30)
    .option("--min <percent>", "exit with 1 if a score is lower", wholeNumber(0, 100))
    .option("--json", "print the scores and causes as JSON")
    .action(async (flags) => (await import("../fidelity/commands/fidelity.ts")).fidelity(flags));
}
