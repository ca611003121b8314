import { billing } from "./billing.js";
import { engineering } from "./engineering.js";
import { connect } from "./http.js";
import { mail } from "./mail.js";
import { paypal } from "./paypal.js";
import { people } from "./people.js";
import { send as overHttp } from "./send.js";
import { trading } from "./trading.js";

const solutions = new Map(Object.entries({ ...billing, ...engineering, ...mail, ...paypal, ...people, ...trading }));

/** @param {string} task */
const largeSolution = async (task) => new Map(Object.entries((await import("./large/index.js")).large)).get(task);

/**
 * Does the task that an episode's environment names, and gives its answer if it has one.
 * @param {NodeJS.ProcessEnv} env
 * @param {import("./shapes.js").Send} send
 */
export async function solve(env, send = overHttp) {
  const task = env.WORLDLET_TASK ?? "";
  const solution = solutions.get(task) ?? (await largeSolution(task));
  if (!solution) throw new Error(`There is no reference solution for the task "${task}".`);
  return solution(connect(env, send), (env.WORLDLET_PROMPT ?? "").replace(/\s+/g, " "));
}
