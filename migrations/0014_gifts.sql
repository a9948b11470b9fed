-- A character who has been given away keeps their id, and the giver keeps a copy. Each table outside
-- the campaign takes up the copy when it is next played at.
CREATE TABLE gifts (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    server    INTEGER NOT NULL,
    campaign  INTEGER NOT NULL,
    character INTEGER NOT NULL,
    copy      INTEGER NOT NULL
) STRICT;
CREATE INDEX gifts_by_server ON gifts (server, id);
