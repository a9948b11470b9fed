CREATE INDEX log_by_conflict ON log (channel, conflict, number) WHERE conflict IS NOT NULL;

-- Every conflict that a channel has had, for finding it in the log.
CREATE TABLE conflicts (
    channel INTEGER NOT NULL,
    ticket  INTEGER NOT NULL,
    name    TEXT NOT NULL,
    system  TEXT NOT NULL,
    PRIMARY KEY (channel, ticket)
) STRICT, WITHOUT ROWID;

CREATE TABLE encounters (
    server    INTEGER NOT NULL,
    owner     INTEGER NOT NULL,
    name      TEXT NOT NULL,
    format    INTEGER NOT NULL,
    encounter TEXT NOT NULL,
    PRIMARY KEY (server, owner, name)
) STRICT;

-- The import that a user has previewed, and the channel and ticket of its button.
CREATE TABLE imports (
    server  INTEGER NOT NULL,
    owner   INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    ticket  INTEGER NOT NULL,
    format  INTEGER NOT NULL,
    plan    TEXT NOT NULL,
    PRIMARY KEY (server, owner)
) STRICT;
