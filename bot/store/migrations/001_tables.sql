-- Erasing a server is one DELETE here: everything else cascades from it.
CREATE TABLE servers (
    server INTEGER PRIMARY KEY,
    left_at INTEGER
);

-- Shelves: `data` is the record as JSON, and the other columns are there to find it by.
CREATE TABLE settings (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    key TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (server, key)
) WITHOUT ROWID;

CREATE TABLE table_games (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    key TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (server, key)
) WITHOUT ROWID;

CREATE TABLE characters (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    folded TEXT NOT NULL,
    owner INTEGER,
    game TEXT NOT NULL,
    seat INTEGER,
    played INTEGER NOT NULL,
    fight INTEGER NOT NULL,
    copy_of TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (server, key),
    UNIQUE (server, folded, fight)
);
CREATE INDEX characters_by_owner ON characters (server, owner);
CREATE INDEX characters_by_seat ON characters (server, seat);

CREATE TABLE ledger (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    key TEXT NOT NULL,
    character TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (server, key)
);
CREATE INDEX ledger_by_character ON ledger (server, character, key);

CREATE TABLE macros (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    key TEXT NOT NULL,
    owner INTEGER NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (server, key)
);
CREATE INDEX macros_by_owner ON macros (server, owner, key);

CREATE TABLE fights (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    key TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (server, key)
);

CREATE TABLE offers (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    key TEXT NOT NULL,
    at INTEGER NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (server, key)
);

CREATE TABLE log (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    user INTEGER,
    user_name TEXT NOT NULL,
    summary TEXT NOT NULL,
    gm_note TEXT NOT NULL,
    audience TEXT NOT NULL,
    undoer TEXT NOT NULL,
    in_fight INTEGER NOT NULL,
    undoes INTEGER,
    undone INTEGER NOT NULL,
    PRIMARY KEY (server, number)
) WITHOUT ROWID;

-- The tables whose log shows an action: where it was made, and where those it changed sit.
CREATE TABLE log_seats (
    server INTEGER NOT NULL,
    number INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    PRIMARY KEY (server, number, seat),
    FOREIGN KEY (server, number) REFERENCES log ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX log_by_seat ON log_seats (server, seat, number);

-- Each row that an action wrote, as it was before. NULL: there was no such row.
CREATE TABLE journal (
    server INTEGER NOT NULL,
    number INTEGER NOT NULL,
    shelf TEXT NOT NULL,
    key TEXT NOT NULL,
    data TEXT,
    PRIMARY KEY (server, number, shelf, key),
    FOREIGN KEY (server, number) REFERENCES log ON DELETE CASCADE
);

CREATE TABLE naturals (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    key TEXT NOT NULL,
    at INTEGER NOT NULL,
    user INTEGER NOT NULL,
    sides INTEGER NOT NULL,
    face INTEGER NOT NULL,
    PRIMARY KEY (server, seat, key)
) WITHOUT ROWID;

-- The message that shows each channel's fight. It is not journalled: undo moves no message.
CREATE TABLE trackers (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    channel INTEGER NOT NULL,
    message INTEGER NOT NULL,
    PRIMARY KEY (server, channel)
) WITHOUT ROWID;

-- Interactions that wrote something, so that one delivered twice applies once.
CREATE TABLE interactions (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL
);
