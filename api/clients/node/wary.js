// Wary's services as promises, on @grpc/grpc-js. The protos are read at start-up.
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const definition = loadSync("wary/v1/service.proto", {
  includeDirs: [fileURLToPath(new URL("../..", import.meta.url))],
  keepCase: true, // Fields are spelt as in the protos.
  longs: String, // An id may not fit in a number.
  enums: String,
  defaults: true,
});
const { Worlds, Queries } = /** @type {any} */ (grpc.loadPackageDefinition(definition)).wary.v1;

/**
 * Calls about one world. A failed call rejects with gRPC's `code` and `details`.
 * @param {string} address HOST:PORT or unix:PATH.
 * @param {string} world Its name.
 * @param {string} [token]
 */
export function connect(address, world, token) {
  const metadata = new grpc.Metadata();
  const hex = (/** @type {string} */ mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
  metadata.set("wary-world", encodeURIComponent(world).replace(/[!'()*]/g, hex)); // For a pool.
  if (token) metadata.set("authorization", `Bearer ${token}`);
  const worlds = new Worlds(address, grpc.credentials.createInsecure());
  const queries = new Queries(address, grpc.credentials.createInsecure());
  /** @type {{stream: any, replies: AsyncIterator<any>} | undefined} */
  let ticks;

  /** @type {(start: (done: grpc.requestCallback<any>) => void) => Promise<any>} */
  const promise = (start) =>
    new Promise((resolve, reject) =>
      start((error, reply) => (error ? reject(error) : resolve(reply))),
    );

  return {
    /** @param {object} chunk A whole level of a few MB; write a larger one in several chunks. */
    uploadLevel: (chunk) => promise((done) => worlds.UploadLevel(metadata, done).end(chunk)),

    /** @type {(method: string, request: object) => Promise<any>} Any unary call, by its name. */
    call: (method, request) =>
      promise((done) => (method in queries ? queries : worlds)[method](request, metadata, done)),

    /** @param {object} request A TickRequest. Await each tick before the next. */
    async tick(request) {
      if (!ticks) {
        const stream = worlds.StreamTicks(metadata);
        ticks = { stream, replies: stream[Symbol.asyncIterator]() };
      }
      ticks.stream.write({ world, ...request });
      let reply;
      try {
        reply = (await ticks.replies.next()).value;
      } finally {
        if (!reply) ticks = undefined; // The next tick opens another stream.
      }
      if (!reply) throw new Error(`${address} hung up`);
      if (reply.rejected[0]?.whole_tick) throw new Error(reply.rejected[0].reason);
      return reply;
    },

    close() {
      ticks?.stream.end();
      worlds.close();
      queries.close();
    },
  };
}
