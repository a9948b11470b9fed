CREATE TABLE campaigns (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    server   INTEGER NOT NULL,
    is_over  INTEGER NOT NULL DEFAULT 0,
    format   INTEGER NOT NULL,
    campaign TEXT NOT NULL,
    -- Apart, since few commands need them.
    tracks   TEXT NOT NULL DEFAULT '[]'
) STRICT;
CREATE INDEX campaigns_by_server ON campaigns (server);

-- The channels and forums of each campaign. They stay when it ends, so that its story can be found.
CREATE TABLE links (
    channel  INTEGER NOT NULL,
    campaign INTEGER NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    PRIMARY KEY (channel, campaign)
) STRICT, WITHOUT ROWID;
CREATE INDEX links_by_campaign ON links (campaign);

-- A campaign's one log is its tables' entries, each with its place among them all.
ALTER TABLE log ADD COLUMN campaign INTEGER;
ALTER TABLE log ADD COLUMN place INTEGER;
CREATE INDEX log_by_campaign ON log (campaign, place) WHERE campaign IS NOT NULL;

-- Whom each player last played in a channel.
CREATE TABLE last_played (
    channel   INTEGER NOT NULL,
    user      INTEGER NOT NULL,
    character INTEGER NOT NULL REFERENCES characters (id) ON DELETE CASCADE,
    PRIMARY KEY (channel, user)
) STRICT, WITHOUT ROWID;
CREATE INDEX last_played_by_character ON last_played (character);
