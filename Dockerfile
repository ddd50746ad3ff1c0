# The team server (docs/server.md), and the gateway (docs/gateway.md).
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags '-s -w' -o /benchcol ./cmd/benchcol \
    && mkdir /data

FROM gcr.io/distroless/static-debian13:nonroot
COPY --from=build /benchcol /usr/local/bin/benchcol
COPY --from=build --chown=65532:65532 /data /var/lib/benchcol
COPY LICENSE NOTICE /usr/share/doc/benchcol/
COPY --chown=65532:65532 configs/gateway.yaml /etc/benchcol/gateway.yaml
ENV BENCHCOL_STORE=/var/lib/benchcol/bench.db \
    BENCHCOL_GATEWAY_QUEUE=/var/lib/benchcol/queue \
    BENCHCOL_GATEWAY_GRPC=0.0.0.0:4317 \
    BENCHCOL_GATEWAY_HTTP=0.0.0.0:4318 \
    BENCHCOL_GATEWAY_HEALTH=0.0.0.0:13133 \
    BENCHCOL_GATEWAY_METRICS_HOST=0.0.0.0 \
    BENCHCOL_GATEWAY_METRICS_PORT=8888
USER 65532:65532
VOLUME /var/lib/benchcol
EXPOSE 4317 4318 8888 13133
ENTRYPOINT ["benchcol"]
CMD ["serve", "--listen", "0.0.0.0:4318"]
