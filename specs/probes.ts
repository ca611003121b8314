import type { Probe } from "../client/fidelity/probe/probe.ts";
import { probe as github } from "./github/probe.ts";
import { probe as stripe } from "./stripe/probe.ts";

/** The services that `worldlet probe` has scenarios for. */
export const probes: Record<string, Probe> = {
  stripe,
  github,
};
