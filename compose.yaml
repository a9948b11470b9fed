# Every variable in a .env file beside this one is passed on. DISCORD_TOKEN may be in the environment instead.
services:
  crossroads:
    build: .
    env_file:
      - path: .env
        required: false
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?set DISCORD_TOKEN}
      # In a container, 127.0.0.1 cannot be reached from outside.
      HEALTH_ADDRESS: ${HEALTH_ADDRESS:-0.0.0.0:9464}
    # To read /health and /metrics from the host, uncomment this.
    # ports: ["127.0.0.1:9464:9464"]
    healthcheck:
      test: [CMD, crossroads, health]
      interval: 30s
      timeout: 10s
      start_period: 2m
    volumes:
      - data:/data
    restart: unless-stopped
    init: true
    read_only: true
    cap_drop: [ALL]
    logging:
      driver: local

volumes:
  data:
