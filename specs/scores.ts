import published from "./scores.json" with { type: "json" };

/** Each service's published fidelity, as `GET /services` gives it. */
export const scores: Record<string, unknown> = published;
