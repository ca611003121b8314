/** Why an object was shut down, as calls that were still in flight hear it. */
export const ENDED = "The session has ended";

const ATTEMPTS = 3;

/** As Cloudflare advises: try again on a fresh stub if the error is retryable and the work is safe to repeat. */
export async function withRetry<T>(repeatable: boolean, work: () => Promise<T>): Promise<T | undefined> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (String(error).includes(ENDED)) return undefined;
      const retryable = error instanceof Error && "retryable" in error && !("overloaded" in error && error.overloaded);
      if (!repeatable || !retryable || attempt === ATTEMPTS) throw error;
      await new Promise((resume) => setTimeout(resume, 50 * 2 ** attempt * Math.random()));
    }
  }
}
