# Not built in CI. See docs/operating/deployment.md.
FROM rust:1-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /var/lib/memvouch memvouch
COPY --from=build /src/target/release/memvouch /usr/local/bin/
USER 10001
# The home folder holds the model and, unless you name others, the store, keyring and checkpoints.
ENV HOME=/var/lib/memvouch MEMVOUCH_LISTEN=0.0.0.0:7420
VOLUME /var/lib/memvouch
EXPOSE 7420
HEALTHCHECK --start-period=2m CMD ["curl", "--silent", "--fail", "http://127.0.0.1:7420/readyz"]
ENTRYPOINT ["memvouch"]
CMD ["serve"]
