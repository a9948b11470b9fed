-- A GM can mark a player away at that GM's own tables. `gm` is 0 for an absence of the player's own.
CREATE TABLE absences (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    gm     INTEGER NOT NULL DEFAULT 0,
    until  INTEGER,
    cover  INTEGER,
    PRIMARY KEY (server, user, gm)
) STRICT, WITHOUT ROWID;
INSERT INTO absences (server, user, until, cover) SELECT server, user, until, cover FROM away;
DROP TABLE away;
ALTER TABLE absences RENAME TO away;
