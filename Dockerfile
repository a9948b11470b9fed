FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
# Leaves out `practice`, which a host does not need.
RUN cargo build --release --locked --no-default-features

FROM debian:bookworm-slim
RUN useradd --system --uid 10001 crossroads && install -d -o crossroads /data
COPY --from=build /src/target/release/crossroads /usr/local/bin/crossroads
USER crossroads
# The database, and config.toml if there is one, are in the working directory.
WORKDIR /data
VOLUME /data
ENTRYPOINT ["crossroads"]
