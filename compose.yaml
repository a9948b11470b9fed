# Every variable in a .env file beside this one is passed on. DISCORD_TOKEN may be in the environment instead.
services:
  crossroads:
    build: .
    env_file:
      - path: .env
        required: false
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?set DISCORD_TOKEN}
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
