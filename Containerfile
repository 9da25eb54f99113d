FROM docker.io/library/rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --bin serene

FROM docker.io/library/debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --shell /usr/sbin/nologin serene \
    && install -d -o serene -g serene -m 700 /data
COPY --from=build /source/target/release/serene /usr/local/bin/

# A published port reaches the container's own address, not its loopback.
ENV SERENE_DATA_DIR=/data SERENE_LISTEN=0.0.0.0:8080
USER 10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=2m CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/healthz"]
# The link that sets the first password must not reach the log, which others may read.
CMD ["sh", "-c", "exec serene serve >/dev/null"]
