# Two nodes on one PostgreSQL. Put DATABASE_PASSWORD, of letters and digits, in a file named .env.
name: serenereader

x-node: &node
  build:
    context: .
    dockerfile: Containerfile
  restart: unless-stopped
  depends_on:
    database:
      condition: service_healthy

x-settings: &settings
  # Only these containers are on the database's network, so it does without TLS.
  SERENE_DATABASE_URL: postgres://serene:${DATABASE_PASSWORD:?choose one}@database/serene?sslmode=disable
  SERENE_NODE_LISTEN: 0.0.0.0:8081

services:
  database:
    image: docker.io/library/postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: serene
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?choose one}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=serene]
      interval: 5s

  first:
    <<: *node
    environment:
      <<: *settings
      SERENE_NODE_ADDRESS: first:8081
    ports: ["127.0.0.1:8080:8080"]
    volumes: [first:/data]

  second:
    <<: *node
    environment:
      <<: *settings
      SERENE_NODE_ADDRESS: second:8081
    ports: ["127.0.0.1:8090:8080"]
    volumes: [second:/data]

volumes:
  database:
  first:
  second:
