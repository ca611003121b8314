/**
 * The stored format. Changing what a key means or holds needs a new FORMAT and a migration.
 *
 *   meta                            the session: options, token, expiry, presets in use
 *   hook/<service>/<id>             endpoints registered through the control API, which outlive a reset
 *   out/…                           the outbox and its attempts, which a reset empties
 *   socket/open/<service>/<id>      open WebSockets
 *   snap/<name>/…                   a copy of w/
 *   w/clock, w/faults, w/call/…     the world: all that a snapshot holds
 *   w/s/<service>/…                 one service's keys, lying over its preset
 */
export const FORMAT = 1;

export const META = "meta";
export const HOOKS = "hook/";
export const OUTBOX = "out/";
export const SOCKETS = "socket/";
export const SNAPSHOTS = "snap/";
export const WORLD = "w/";
export const CLOCK = "w/clock";
export const SEED = "w/seed";
export const MOUNTS = "w/mounts";
export const FAULTS = "w/faults";
export const CALLS = "w/call/";
export const SERVICES = "w/s/";

export const servicePrefix = (service: string): string => `${SERVICES}${service}/`;

export const serviceOfKey = (key: string): string | undefined =>
  key.startsWith(SERVICES) ? key.slice(SERVICES.length, key.indexOf("/", SERVICES.length)) : undefined;
