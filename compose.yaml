# One server on PostgreSQL, on this machine's loopback. Not run in CI. See docs/operating/deployment.md.
services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_DB: memory
      POSTGRES_USER: memvouch_owner
      POSTGRES_PASSWORD: ${OWNER_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, memvouch_owner, --dbname, memory]
      interval: 2s
      retries: 30

  setup:
    build: .
    command: [setup]
    environment:
      MEMVOUCH_STORE: postgres://memvouch_owner@postgres/memory
      PGPASSWORD: ${OWNER_PASSWORD}
      MEMVOUCH_WRITER_PASSWORD: ${WRITER_PASSWORD:?set it in .env}
    depends_on:
      postgres:
        condition: service_healthy

  memvouch:
    build: .
    restart: unless-stopped
    environment:
      MEMVOUCH_STORE: postgres://memvouch_writer@postgres/memory
      PGPASSWORD: ${WRITER_PASSWORD}
      MEMVOUCH_KEYRING: ${MEMVOUCH_KEYRING:?set it in .env}
      MEMVOUCH_PUBLIC_URL: ${MEMVOUCH_PUBLIC_URL:-http://localhost:7420}
      MEMVOUCH_SECURITY_LOG: /var/lib/memvouch/security.jsonl
    ports:
      - 127.0.0.1:7420:7420
    volumes:
      - home:/var/lib/memvouch
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 70s
    depends_on:
      setup:
        condition: service_completed_successfully

volumes:
  database:
  home:
