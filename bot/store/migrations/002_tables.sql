-- The file of an import that has something to ask, under its offer's id. It is not journalled.
CREATE TABLE uploads (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    key TEXT NOT NULL,
    at INTEGER NOT NULL,
    user INTEGER NOT NULL,
    name TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (server, key)
);
