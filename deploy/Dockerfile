# From the repository's root:
#
#   docker build -f deploy/Dockerfile -t wary .
#   export WARY_TOKEN=$(openssl rand -hex 32)
#   docker run --rm -e WARY_TOKEN -p 127.0.0.1:7451:7451 -p 127.0.0.1:7452:7452 wary

FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN ./dev package

FROM debian:12-slim
COPY --from=build /src/build/wary_*.deb /packages/
RUN apt-get update \
 && apt-get install -y --no-install-recommends /packages/wary_*.deb \
 && rm -rf /packages /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home --shell /usr/sbin/nologin wary

# A number, so that Kubernetes can tell that it is not root.
USER 10001
WORKDIR /home/wary
# A published port does not reach the container's loopback. On these addresses the server starts
# only with a token, mutual TLS or WARY_ALLOW_REMOTE=true. The probe asks on the socket, which
# stays plain when TLS is on.
ENV WARY_LISTEN=0.0.0.0:7451,unix:/dev/shm/wary WARY_HTTP=0.0.0.0:7452
EXPOSE 7451 7452
# It listens only once a level given as FILE is built.
HEALTHCHECK --start-period=5m --interval=5s --timeout=3s CMD ["wary", "health"]
ENTRYPOINT ["wary"]
CMD ["serve"]
