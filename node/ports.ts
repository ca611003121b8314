import type { Server } from "node:net";

/** Gives the port, which is a free one if 0 was asked for. */
export function listen(server: Server, host: string, port: number): Promise<number> {
  return new Promise((resolve, reject) => {
    server.once("error", (error: NodeJS.ErrnoException) => {
      const reason = error.code === "EADDRINUSE" ? "it is already in use" : error.message;
      reject(new Error(`Cannot listen on ${host} port ${port}: ${reason}. Choose another with --port, or 0 for any.`));
    });
    server.listen({ host, port, backlog: 4096 }, () => {
      const address = server.address();
      resolve(typeof address === "object" && address ? address.port : port);
    });
  });
}

export const hostInUrl = (host: string): string => (host.includes(":") ? `[${host}]` : host);
