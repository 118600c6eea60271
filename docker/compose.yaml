# A sample shop with a recorded workload, and under the profile "model" a local language model.
# See docs/docker.md.
name: amaze

services:
  db:
    image: amaze
    pull_policy: build
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        PG_MAJOR: ${PG_MAJOR:-17}
        PLJAVA: ${PLJAVA:-yes}
    environment:
      POSTGRES_DB: shop
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-amaze}
      AMAZE_HOST: ${AMAZE_HOST:-auto}
      # So that "docker compose exec db psql" needs no arguments.
      PGUSER: postgres
      PGDATABASE: shop
    ports:
      - 127.0.0.1:${AMAZE_PORT:-5433}:5432
    shm_size: 256mb
    volumes:
      - ./sample/schema.sql:/docker-entrypoint-initdb.d/10-schema.sql:ro
      - ./sample/workload.sql:/docker-entrypoint-initdb.d/20-workload.sql:ro
    healthcheck:
      # The server that runs the first start's scripts does not listen on TCP.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      start_period: 5m

  # Only db reaches it, at http://model:8080/v1.
  model:
    image: ghcr.io/ggml-org/llama.cpp:server
    profiles: [model]
    command:
      - --hf-repo
      - ${AMAZE_MODEL:-ggml-org/gemma-3-4b-it-GGUF}
      - --no-mmproj
      - --alias
      - local
      - --ctx-size
      - "16384"
      - --host
      - 0.0.0.0
      - --port
      - "8080"
    environment:
      LLAMA_CACHE: /models
    volumes:
      - models:/models
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/health"]
      interval: 5s
      # The first start downloads the model.
      start_period: 1h

volumes:
  models:
