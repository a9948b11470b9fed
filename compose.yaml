# DISCORD_TOKEN comes from the environment, or from a .env file beside this one.
services:
  crossroads:
    build: .
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?set DISCORD_TOKEN}
    volumes:
      - data:/data
    restart: unless-stopped
    # Docker's own back-off is reset by a run of 10 s, and Discord resets a token after 1,000 logins
    # in a day. So a start that follows another within five minutes waits for two.
    entrypoint:
      - sh
      - -c
      - |
        if [ -n "$$(find started -mmin -5 2>/dev/null)" ]; then sleep 120; fi
        touch started
        exec crossroads
    init: true
    read_only: true
    cap_drop: [ALL]
    logging:
      driver: local

volumes:
  data:
