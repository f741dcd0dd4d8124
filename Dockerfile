ARG BUILD_IMAGE=rust:1.95-bookworm
ARG RUNTIME_IMAGE=gcr.io/distroless/cc-debian12:nonroot

FROM ${BUILD_IMAGE} AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN cargo install --locked --path cli --root /installed --target-dir /tmp/target \
    && rm -rf /tmp/target && mkdir /state \
    && rm /installed/.crates* && install -D --mode 644 LICENSE /installed/share/doc/hangar/LICENSE

FROM ${RUNTIME_IMAGE}
COPY --from=build /installed/ /usr/local/
COPY --from=build --chown=65532:65532 /state /var/lib/hangar
ENV HANGAR_STATE=/var/lib/hangar
VOLUME /var/lib/hangar
USER 65532:65532
EXPOSE 4173
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["hangar", "status", "--no-counts", "--server", "http://127.0.0.1:4173"]
ENTRYPOINT ["hangar"]
CMD ["serve", "--bind", "0.0.0.0", "--port", "4173"]
