-- Each text that a server's games or conflicts use. None is ever changed.
CREATE TABLE game_files (
    server  INTEGER NOT NULL,
    version INTEGER NOT NULL,
    text    TEXT NOT NULL,
    PRIMARY KEY (server, version)
) STRICT;

-- A server's own games, each at its newest version.
CREATE TABLE games (
    server  INTEGER NOT NULL,
    folded  TEXT NOT NULL,
    version INTEGER NOT NULL,
    adder   INTEGER NOT NULL,
    PRIMARY KEY (server, folded)
) STRICT, WITHOUT ROWID;
