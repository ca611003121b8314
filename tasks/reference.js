/* A scripted agent that solves every task here: `worldlet eval tasks --agent 'node tasks/reference.js'`. */
import { solve } from "./reference/index.js";

console.log((await solve(process.env)) ?? "Done.");
