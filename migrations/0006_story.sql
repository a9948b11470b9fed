CREATE INDEX log_by_post ON log (channel, post);

-- The posts whose messages are behind the log. Each is told afresh from the log as it is sent, so
-- many changes make one edit.
CREATE TABLE edits (
    channel  INTEGER NOT NULL,
    post     INTEGER NOT NULL,
    -- How often it has changed, so that a change during an edit is not taken for sent.
    version  INTEGER NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    play_due INTEGER NOT NULL,
    PRIMARY KEY (channel, post)
) STRICT, WITHOUT ROWID;

-- A sheet names its portrait by id. Each is a JPEG of at most 20 kB.
CREATE TABLE portraits (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    server  INTEGER NOT NULL,
    owner   INTEGER NOT NULL,
    picture BLOB NOT NULL
) STRICT;
CREATE INDEX portraits_by_owner ON portraits (server, owner);
