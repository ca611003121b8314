import { type HeaderMap, type Quota, SECOND } from "../../world/index.ts";

/** The `limit`, `remaining` and `reset` headers under a provider's prefix. By default the reset is in Unix seconds. */
export const rateLimitHeaders = (
  prefix: string,
  quota: Quota,
  reset = Math.ceil(quota.resetsAt / SECOND),
): HeaderMap => ({
  [`${prefix}-limit`]: `${quota.limit}`,
  [`${prefix}-remaining`]: `${quota.remaining}`,
  [`${prefix}-reset`]: `${reset}`,
});

/** As Okta and Lob name them. */
export const quotaHeaders = (quota: Quota): HeaderMap => rateLimitHeaders("x-rate-limit", quota);
