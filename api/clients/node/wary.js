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

const LATEST_TIME = 1e12; // The server's bound, in seconds either side of 0.
const LONGEST_STEP = 1e6; // Longer than any memory, and leaves the clock its precision.
const CHUNK_HEIGHTS = 250_000;

/**
 * Throws for a misspelt field, which the protobuf library would drop.
 * @param {any} type A message's descriptor.
 * @param {any} message
 */
function check(type, message) {
  for (const [name, value] of Object.entries(message ?? {})) {
    const field = type.field.find((/** @type {any} */ each) => each.name === name);
    if (!field) throw new TypeError(`${type.name} has no field ${name}`);
    if (field.type !== "TYPE_MESSAGE") continue;
    const inner = /** @type {any} */ (definition[`wary.v1.${field.typeName}`]).type;
    for (const item of [value].flat()) check(inner, item);
  }
}

/**
 * The level without its terrains, and then those, piece by piece.
 * @param {any} level A LevelChunk. A terrain's heights may be a typed array.
 */
function* chunksOf({ terrains = [], ...rest }) {
  yield rest;
  for (const { heights = [], ...terrain } of terrains) {
    for (let first = 0; first === 0 || first < heights.length; first += CHUNK_HEIGHTS) {
      const piece = Array.from(heights.slice(first, first + CHUNK_HEIGHTS));
      yield { terrains: [{ ...terrain, heights: piece }] };
    }
  }
}

/**
 * Calls about one world. A failed call rejects with gRPC's `code` and `details`.
 * @param {string} address HOST:PORT or unix:PATH.
 * @param {string} world Its name.
 * @param {string} [token]
 * @param {grpc.ChannelCredentials} [credentials] For TLS, from `grpc.credentials.createSsl`.
 */
export function connect(address, world, token, credentials = grpc.credentials.createInsecure()) {
  const metadata = new grpc.Metadata();
  const hex = (/** @type {string} */ mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
  metadata.set("wary-world", encodeURIComponent(world).replace(/[!'()*]/g, hex)); // For a pool.
  if (token) metadata.set("authorization", `Bearer ${token}`);
  const worlds = new Worlds(address, credentials);
  const queries = new Queries(address, credentials);
  /** @type {{stream: any, replies: AsyncIterator<any>} | undefined} */
  let ticks;
  /** @type {number | undefined} */
  let lastTime; // The server's.
  let offset = 0; // The server's time less the game's.

  /** @type {(start: (done: grpc.requestCallback<any>) => void) => Promise<any>} */
  const promise = (start) =>
    new Promise((resolve, reject) =>
      start((error, reply) => (error ? reject(error) : resolve(reply))),
    );

  /** @param {number} time The game's. When it goes back, no time passes on the server. */
  function toServerTime(time) {
    if (!(Math.abs(time) <= LATEST_TIME)) return time; // The server refuses it, and says why.
    const now = time + offset;
    lastTime = Math.min(Math.max(now, lastTime ?? now), (lastTime ?? now) + LONGEST_STEP);
    if (lastTime !== now) offset = lastTime - time;
    return lastTime;
  }

  /** @param {any} reply */
  function toGameTime(reply) {
    for (const { entries } of reply.blackboards ?? []) {
      for (const entry of Object.values(entries)) {
        if (entry.refreshed_at !== undefined) entry.refreshed_at -= offset;
        const contacts = [entry.enemies, entry.allies, entry.neutrals].flat();
        for (const contact of contacts) contact.sensed_at -= offset;
      }
    }
    return reply;
  }

  /** @type {(method: string, request: object) => Promise<any>} Any unary call, by its name. */
  async function call(method, request) {
    const [service, client] = method in queries ? [Queries, queries] : [Worlds, worlds];
    check(service.service[method].requestType.type, request);
    return toGameTime(await promise((done) => client[method](request, metadata, done)));
  }

  return {
    call,

    /**
     * Other content replaces a level that no world uses; with `replace`, none but this one.
     * @param {any} chunk A whole level, with a few MB of meshes at most. Terrains may be large.
     */
    async uploadLevel(chunk, { replace = false } = {}) {
      check(Worlds.service.UploadLevel.requestType.type, chunk);
      const upload = () =>
        promise((done) => {
          const stream = worlds.UploadLevel(metadata, done);
          for (const each of chunksOf(chunk)) stream.write(each);
          stream.end();
        });
      return upload().catch(async (error) => {
        if (error.code !== grpc.status.ALREADY_EXISTS) throw error;
        /** @type {{worlds: any[]}} */
        const listed = await call("ListWorlds", {});
        const users = listed.worlds.filter(({ level }) => level === chunk.name);
        if (users.some(({ name }) => !replace || name !== world)) throw error;
        for (const { name, epoch } of users) await call("DeleteWorld", { name, epoch });
        await call("DeleteLevel", { name: chunk.name });
        return upload();
      });
    },

    /** @param {any} request A TickRequest. Await each tick before the next. */
    async tick(request) {
      check(Worlds.service.Tick.requestType.type, request);
      if (!ticks) {
        const stream = worlds.StreamTicks(metadata);
        ticks = { stream, replies: stream[Symbol.asyncIterator]() };
      }
      ticks.stream.write({ world, ...request, time: toServerTime(request.time ?? 0) });
      let reply;
      try {
        reply = (await ticks.replies.next()).value;
      } finally {
        if (!reply) ticks = undefined; // The next tick opens another stream.
      }
      if (!reply) throw new Error(`${address} hung up`);
      if (reply.rejected[0]?.whole_tick) throw new Error(reply.rejected[0].reason);
      return toGameTime(reply);
    },

    close() {
      ticks?.stream.end();
      worlds.close();
      queries.close();
    },
  };
}
