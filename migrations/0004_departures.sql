CREATE INDEX tables_by_server ON tables (server);

-- The servers that the bot has been removed from, and when it found out.
CREATE TABLE departures (
    server INTEGER PRIMARY KEY,
    at     INTEGER NOT NULL
) STRICT;
