-- Erasures that have been asked for and are not finished. `user` is 0 for a whole server.
CREATE TABLE pending_erasures (
    server INTEGER NOT NULL,
    user INTEGER NOT NULL,
    PRIMARY KEY (server, user)
) WITHOUT ROWID;

-- One row: a time that has certainly come, by Discord's clock. It replaces counting daily sweeps.
CREATE TABLE clock (at INTEGER NOT NULL);
INSERT INTO clock VALUES (0);
DROP TABLE sweeps;

CREATE TABLE kinds (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    key TEXT NOT NULL,
    game TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (server, key)
);

ALTER TABLE characters ADD COLUMN dead INTEGER NOT NULL DEFAULT 0;

CREATE TABLE stashes (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    key TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (server, key)
);
