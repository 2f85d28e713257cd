# From the repository's root:
#
#   docker build -f deploy/Dockerfile -t wary .
#   docker run --rm -p 127.0.0.1:7451:7451 wary
#
# Wary has no authentication, so publish its port only to the game server.

FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN ./dev build && strip build/wary

FROM debian:12-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      libabsl20220623 libassimp5 libdraco7 libembree3-3 libfmt9 libgrpc++1.51 libgrpc29 librecast1 \
      libprotobuf32 libspdlog1.10 libssl3 libstb0 libtbb12 \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home --shell /usr/sbin/nologin wary
COPY --from=build /src/build/wary /usr/local/bin/wary
COPY --from=build /src/LICENSE /usr/share/doc/wary/LICENSE
# The program has this font built in.
COPY --from=build /usr/share/doc/fonts-dejavu-core/copyright /usr/share/doc/wary/DejaVu-copyright
# Fails the build if the list above lacks a library.
RUN wary --version

# A number, so that Kubernetes can tell that it is not root.
USER 10001
WORKDIR /home/wary
# A published port does not reach the container's loopback.
ENV WARY_LISTEN=0.0.0.0:7451 WARY_ALLOW_REMOTE=true
EXPOSE 7451
ENTRYPOINT ["wary"]
CMD ["serve"]
