-- Discord's ids are stored as signed 64-bit integers. Each JSON column has its format beside it.

CREATE TABLE tables (
    channel INTEGER PRIMARY KEY,
    server  INTEGER NOT NULL,
    format  INTEGER NOT NULL,
    record  TEXT NOT NULL
) STRICT;

CREATE TABLE characters (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL,
    owner  INTEGER NOT NULL,
    name   TEXT NOT NULL,
    npc    INTEGER NOT NULL,
    -- An owner's active character is the one with the highest value.
    chosen INTEGER,
    format INTEGER NOT NULL,
    sheet  TEXT NOT NULL
) STRICT;
CREATE INDEX characters_by_owner ON characters (server, owner, chosen);

CREATE TABLE settings (
    server  INTEGER NOT NULL,
    -- 0 for the whole server.
    channel INTEGER NOT NULL,
    name    TEXT NOT NULL,
    value   TEXT NOT NULL,
    PRIMARY KEY (server, channel, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE log (
    channel  INTEGER NOT NULL,
    number   INTEGER NOT NULL,
    conflict INTEGER,
    round    INTEGER,
    user     INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    undone   INTEGER NOT NULL DEFAULT 0,
    format   INTEGER NOT NULL,
    entry    TEXT NOT NULL,
    PRIMARY KEY (channel, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE undo (
    id      INTEGER PRIMARY KEY,
    channel INTEGER NOT NULL,
    format  INTEGER NOT NULL,
    step    TEXT NOT NULL
) STRICT;
CREATE INDEX undo_by_channel ON undo (channel, id);

CREATE TABLE outbox (
    channel INTEGER NOT NULL,
    number  INTEGER NOT NULL,
    -- The interaction that caused it. If it was posted, it comes after this id in the channel.
    cause   INTEGER NOT NULL,
    format  INTEGER NOT NULL,
    post    TEXT NOT NULL,
    PRIMARY KEY (channel, number)
) STRICT, WITHOUT ROWID;

-- Interactions already acted on, since Discord may deliver one twice.
CREATE TABLE interactions (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL
) STRICT;
