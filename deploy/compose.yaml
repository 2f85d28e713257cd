# From the repository's root. The game and every later `docker compose` need the token too.
#
#   export WARY_TOKEN=$(openssl rand -hex 32)
#   docker compose -f deploy/compose.yaml up --build --wait
#
# A game that is another service here dials wary:7451 or http://wary:7452, with the same token, and
# waits with `depends_on: {wary: {condition: service_healthy}}`.
services:
  wary:
    image: wary
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      WARY_TOKEN: ${WARY_TOKEN:?set it to a secret that the game also has}
      WARY_ALLOW_HOST: wary
      WARY_MAX_MEMORY_MIB: "1536"  # Three quarters of mem_limit.
    ports:  # For a game on the host, and the inspector.
      - 127.0.0.1:7451:7451
      - 127.0.0.1:7452:7452
    restart: unless-stopped
    cpus: 2  # The server starts as many threads.
    mem_limit: 2g
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
