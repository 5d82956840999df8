# From the top of the checkout: docker build -f docker/Dockerfile -t lifecast .
ARG BASE=docker.io/library/debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /source
# The tools come first, so that a change to the sources does not install them again.
COPY scripts/setup scripts/
COPY scripts/lib/base.sh scripts/lib/
RUN scripts/setup build package
COPY . .
RUN mkdir /package && cp "$(scripts/package)" /package/lifecast.deb

FROM ${BASE}
# The package brings just the libraries that the programs link to.
RUN --mount=type=bind,from=build,source=/package,target=/package \
    apt-get update \
    && apt-get install -y --no-install-recommends /package/lifecast.deb \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin lifecast \
    && install -d -o lifecast -g lifecast /data
USER 10001:10001
ENV LIFECAST_LISTEN=0.0.0.0 LIFECAST_DATA=/data LANG=C.UTF-8
VOLUME /data
EXPOSE 8080 8081
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["lifecast-server", "--check-health"]
# No shell stands between the engine's SIGTERM and the server.
ENTRYPOINT ["lifecast-server"]
