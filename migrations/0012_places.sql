-- Where each table's play can be read from elsewhere: by those who have used the bot at its gate.
-- That is the table itself if it is a channel or a private thread, and else the channel of its thread.
CREATE TABLE places (
    channel INTEGER PRIMARY KEY,
    server  INTEGER NOT NULL,
    -- The channel itself, or the one that this thread belongs to.
    root    INTEGER NOT NULL,
    gate    INTEGER NOT NULL
) STRICT;
CREATE INDEX places_by_gate ON places (gate);

CREATE TABLE visits (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    gate   INTEGER NOT NULL,
    PRIMARY KEY (server, user, gate)
) STRICT, WITHOUT ROWID;

-- Until now only a campaign knew which of its threads were private, and only once someone had sent
-- a command there. Any other thread counts as private until its next command.
CREATE TEMP TABLE known AS
    SELECT channel, server, coalesce(record ->> '$.parent', channel) AS root,
        record -> '$.gms' AS gms, record ->> '$.campaign' IS NOT NULL AS is_in_a_campaign
    FROM tables WHERE json_valid(record);
CREATE TEMP TABLE private AS
    SELECT value ->> 0 AS channel, value -> 1 AS readers
    FROM campaigns, json_each(iif(json_valid(campaign), campaign, '{}'), '$.private');
CREATE TEMP TABLE public AS
    SELECT channel FROM log WHERE campaign IS NOT NULL AND user != 0
    UNION SELECT channel FROM bundles WHERE campaign IS NOT NULL
    EXCEPT SELECT channel FROM private;
INSERT INTO places SELECT channel, server, root, iif(channel IN public, root, channel) FROM known;

-- A private thread's readers took in its scenes' whole casts, so only its GMs are kept from that list.
CREATE TEMP TABLE seen AS
    SELECT channel, user FROM last_played
    UNION SELECT channel, user FROM log WHERE user != 0
    UNION SELECT channel, gm.value FROM known, json_each(gms) AS gm
        WHERE NOT is_in_a_campaign OR channel = known.root OR channel IN public
    UNION SELECT channel, gm.value
        FROM known JOIN private USING (channel), json_each(gms) AS gm, json_each(readers) AS reader
        WHERE gm.value = reader.value;
INSERT INTO visits
    SELECT server, user, gate FROM seen JOIN places USING (channel)
    UNION SELECT server, user, root FROM seen JOIN places USING (channel);

UPDATE campaigns SET campaign = json_remove(campaign, '$.private') WHERE json_valid(campaign);
DROP TABLE known;
DROP TABLE private;
DROP TABLE public;
DROP TABLE seen;

-- No name is looked for across a server any longer.
DROP INDEX characters_by_name;
