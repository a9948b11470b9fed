-- A table's older log entries, compressed together. Each pair of columns is the least and the most in it.
CREATE TABLE bundles (
    id             INTEGER PRIMARY KEY,
    channel        INTEGER NOT NULL,
    campaign       INTEGER,
    first_number   INTEGER NOT NULL,
    last_number    INTEGER NOT NULL,
    first_place    INTEGER,
    last_place     INTEGER,
    first_post     INTEGER,
    last_post      INTEGER,
    first_conflict INTEGER,
    last_conflict  INTEGER,
    -- Whom it names, so that a search need not open it: Discord's ids, and JSON pairs of a name and an identity.
    users          TEXT NOT NULL,
    characters     TEXT NOT NULL,
    packed         BLOB NOT NULL
) STRICT;
CREATE INDEX bundles_forward ON bundles (channel, first_number, last_number);
CREATE INDEX bundles_backward ON bundles (channel, last_number, first_number);
CREATE INDEX bundles_by_post ON bundles (channel, last_post, first_post);
CREATE INDEX bundles_forward_in_campaign ON bundles (campaign, first_place, last_place) WHERE campaign IS NOT NULL;
CREATE INDEX bundles_backward_in_campaign ON bundles (campaign, last_place, first_place) WHERE campaign IS NOT NULL;

-- `log` now holds only a few dozen entries for each table.
DROP INDEX log_by_conflict;
DROP INDEX log_by_post;

-- A compressed step. Its `step` then holds only the ids of the users whom it names.
ALTER TABLE undo ADD COLUMN packed BLOB;
