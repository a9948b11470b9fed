-- Each text that a bundled game has had, for the conflicts that began with it on any server.
CREATE TABLE bundled_games (
    version INTEGER PRIMARY KEY,
    text    TEXT NOT NULL
) STRICT;

-- Release 2 kept a copy for each server. These are the versions of its five files.
INSERT OR IGNORE INTO bundled_games (version, text)
SELECT version, text FROM game_files
WHERE version IN (196570384264435, 182158186783968, 150175673320422, 17307769198598, 81698993581106);

DELETE FROM game_files WHERE version IN (SELECT version FROM bundled_games);

-- A new version that sheets would lose something by, until someone adds it anyway.
ALTER TABLE games ADD COLUMN waiting_version INTEGER;
