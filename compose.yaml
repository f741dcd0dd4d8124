name: hangar

services:
  server:
    build:
      context: .
      args:
        - BUILD_IMAGE
        - RUNTIME_IMAGE
    environment:
      - DATABASE_URL=host=/var/run/postgresql user=hangar dbname=hangar
      - HANGAR_PUBLIC_URL
      - HANGAR_TRUSTED_PROXIES
      - HANGAR_ALLOWED_HOSTS
      - HANGAR_MCP_RATE_LIMIT
      - HANGAR_BACKUPS_KEPT
      - HANGAR_LOG_FORMAT
      - HANGAR_OFFLINE
      - HANGAR_PRIVATE_PACKAGES
      - HANGAR_OSV_URL
      - HANGAR_DEPS_DEV_URL
      - HANGAR_REGISTRY_NPM
      - HANGAR_REGISTRY_PUB
      - HANGAR_REGISTRY_PYPI
      - HANGAR_REGISTRY_GO
      - HANGAR_REGISTRY_CARGO
      - HANGAR_REGISTRY_RUBYGEMS
      - HANGAR_REGISTRY_COMPOSER
      - HANGAR_REGISTRY_MAVEN
      - HANGAR_REGISTRY_NUGET
      - HTTPS_PROXY
      - NO_PROXY
    ports:
      - "${HANGAR_PORT:-4173}:4173"
    volumes:
      - socket:/var/run/postgresql
      - state:/var/lib/hangar
    depends_on:
      database:
        condition: service_healthy
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    logging: &bounded-log
      driver: local

  database:
    # Another major version cannot read this one's files: see docs/self-hosting.md.
    image: ${POSTGRES_IMAGE:-postgres:17-bookworm}
    # The only way in is the socket that it shares with the server, so it needs no password.
    network_mode: none
    environment:
      POSTGRES_USER: hangar
      POSTGRES_HOST_AUTH_METHOD: trust
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --data-checksums
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hangar]
      interval: 3s
      start_period: 60s
    shm_size: 256mb
    stop_grace_period: 1m
    restart: unless-stopped
    logging: *bounded-log

volumes:
  database:
  socket:
  state:
