# One hall on two nodes and PostgreSQL. docs/hosts/scaling.md has the commands.

name: playhall-cluster

x-settings: &settings
  PLAYHALL_DATA: postgresql://playhall@database/playhall
  # Kept out of the URL, it can hold any character.
  PGPASSWORD: &password ${DATABASE_PASSWORD:?set it to a long secret, the same each time}
  PLAYHALL_PASSWORD: ${PLAYHALL_PASSWORD:-}

x-node: &node
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true
  depends_on:
    database:
      condition: service_healthy
  read_only: true
  tmpfs:
    - /tmp
  cap_drop:
    - ALL
  security_opt:
    - no-new-privileges:true
  logging:
    driver: local

services:
  one:
    <<: *node
    ports:
      - "7465:7465"
    environment:
      <<: *settings
      PLAYHALL_ADVERTISE: ${HALL_HOST:?set it to the name or address that friends connect to}:7465

  two:
    <<: *node
    ports:
      - "7467:7465"
    environment:
      <<: *settings
      PLAYHALL_ADVERTISE: ${HALL_HOST}:7467

  # It has no published port: whoever can reach it with the password is the hall's admin.
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: playhall
      POSTGRES_PASSWORD: *password
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "playhall"]
      interval: 2s
      retries: 30
    volumes:
      - database:/var/lib/postgresql/data
    logging:
      driver: local

volumes:
  database:
