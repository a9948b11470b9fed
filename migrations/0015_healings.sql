-- Each time that a saved sheet's harm went down. Harm from before then cannot be taken back, since
-- nobody can say how much of it is left.
CREATE TABLE healings (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    character INTEGER NOT NULL REFERENCES characters (id) ON DELETE CASCADE,
    channel   INTEGER NOT NULL,
    -- The conflict there in which it came, if they were in one.
    conflict  INTEGER
) STRICT;
CREATE INDEX healings_by_character ON healings (character, id);
