# In this folder:  PLAYHALL_ADVERTISE=games.example.org docker compose up -d
# The invite:      docker compose exec playhall playhall admin status

name: playhall

services:
  playhall:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    init: true
    ports:
      - "7465:7465"
    environment:
      # A container cannot see the address at which its host is reached.
      PLAYHALL_ADVERTISE: ${PLAYHALL_ADVERTISE:?set it to the name or address that friends connect to}
      PLAYHALL_PASSWORD: ${PLAYHALL_PASSWORD:-}
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local

volumes:
  data:
