-- Times named "play" are in seconds of play time: Unix time, less all the time that the bot was down.

CREATE TABLE heartbeat (
    id   INTEGER PRIMARY KEY CHECK (id = 1),
    at   INTEGER NOT NULL,
    -- Unix time less play time.
    lost INTEGER NOT NULL
) STRICT;

-- The tables at which anything is owed.
CREATE TABLE waits (
    channel    INTEGER PRIMARY KEY,
    server     INTEGER NOT NULL,
    -- A JSON array of those who owe it.
    users      TEXT NOT NULL,
    play_alarm INTEGER
) STRICT;
CREATE INDEX waits_by_server ON waits (server);
CREATE INDEX waits_by_alarm ON waits (play_alarm) WHERE play_alarm IS NOT NULL;

-- What became of each post that has left the outbox.
CREATE TABLE deliveries (
    channel INTEGER NOT NULL,
    post    INTEGER NOT NULL,
    message INTEGER,
    play_at INTEGER NOT NULL,
    PRIMARY KEY (channel, post)
) STRICT, WITHOUT ROWID;
ALTER TABLE log ADD COLUMN post INTEGER;

CREATE TABLE boards (
    channel  INTEGER NOT NULL,
    conflict INTEGER NOT NULL,
    message  INTEGER,
    -- A hash of what it shows.
    digest   INTEGER,
    -- When to bring it up to date, if it may be behind.
    play_due INTEGER,
    PRIMARY KEY (channel, conflict)
) STRICT, WITHOUT ROWID;
CREATE INDEX boards_by_due ON boards (play_due) WHERE play_due IS NOT NULL;

CREATE TABLE away (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    until  INTEGER,
    cover  INTEGER,
    PRIMARY KEY (server, user)
) STRICT, WITHOUT ROWID;

-- The standing orders that a character takes into their next conflict.
CREATE TABLE orders (
    character INTEGER PRIMARY KEY REFERENCES characters (id) ON DELETE CASCADE,
    format    INTEGER NOT NULL,
    orders    TEXT NOT NULL
) STRICT;
