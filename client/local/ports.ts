import { createServer } from "node:net";

export function explainListenError(error: NodeJS.ErrnoException, host: string, port: number): Error {
  const reason = error.code === "EADDRINUSE" ? "it is already in use" : error.message;
  return new Error(`Cannot listen on ${host} port ${port}: ${reason}. Choose another with --port, or 0 for any.`);
}

/** Tries a port, or finds one for 0, since workerd reports a taken one with a page of native errors. */
export function freePort(host: string, port: number): Promise<number> {
  return new Promise((resolve, reject) => {
    const probe = createServer();
    probe.once("error", (error) => reject(explainListenError(error, host, port)));
    probe.listen({ host, port }, () => {
      const address = probe.address();
      probe.close(() => resolve(typeof address === "object" && address ? address.port : port));
    });
  });
}
