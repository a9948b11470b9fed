-- The name as it is compared, so that a search reads only what it finds. The bot fills in the
-- older rows as it starts.
ALTER TABLE characters ADD COLUMN folded TEXT;
CREATE INDEX characters_by_name ON characters (server, folded) WHERE NOT npc;

-- Who set it: 0 for Manage Server, and -1 once they have been erased. A value that they took away
-- is kept as ''.
ALTER TABLE settings ADD COLUMN author INTEGER NOT NULL DEFAULT 0;

-- While a board may have been posted without a record of it, the id of a message before it.
ALTER TABLE boards ADD COLUMN tried_after INTEGER;

-- The lines of the list of erasures, beside the database, that have been carried out in it.
CREATE TABLE erasures (line INTEGER PRIMARY KEY) STRICT;
