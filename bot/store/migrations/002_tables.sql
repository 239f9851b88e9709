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

-- `application` is the one that is, or until `left_at` was, a member. Format 1 did not know it,
-- and took a server that never had the bot for one that had removed it. Such a server gives itself
-- away by commands that were run after it seemed to leave.
ALTER TABLE servers ADD COLUMN application INTEGER;
ALTER TABLE servers ADD COLUMN used_at INTEGER;
UPDATE servers SET left_at = NULL WHERE left_at < (
    SELECT max(at) FROM
        (SELECT server, at FROM log UNION ALL SELECT server, at FROM offers) AS commands
    WHERE commands.server = servers.server
);

CREATE TABLE sweeps (at INTEGER NOT NULL);

-- So that `restore` can make them again.
CREATE TABLE erasures (fingerprint BLOB NOT NULL, at INTEGER NOT NULL);

-- Everyone of whom something is held.
CREATE TABLE members (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    user INTEGER NOT NULL,
    name TEXT,
    gm INTEGER NOT NULL,
    PRIMARY KEY (server, user)
) WITHOUT ROWID;
CREATE INDEX members_by_user ON members (user);
CREATE TRIGGER a_member_brings_a_server AFTER INSERT ON members
WHEN NOT EXISTS (SELECT 1 FROM servers WHERE server = new.server)
BEGIN
    INSERT INTO servers (server) VALUES (new.server);
END;

INSERT INTO members
SELECT server, user, user_name, 0 FROM
    (SELECT server, user, user_name, max(number) FROM log WHERE user IS NOT NULL GROUP BY 1, 2);
UPDATE members SET gm = 1 WHERE (server, user) IN
    (SELECT server, user FROM log WHERE audience = 'gm' OR summary LIKE 'started a fight%');
INSERT OR IGNORE INTO members
SELECT server, user, NULL, 0 FROM (
    SELECT server, owner AS user FROM characters
    UNION SELECT server, owner FROM macros
    UNION SELECT server, user FROM naturals
    UNION SELECT server, json_extract(data, '$.by') FROM ledger
    UNION SELECT server, json_extract(data, '$.user') FROM offers
    UNION SELECT server,
        coalesce(json_extract(data, '$.owner'), json_extract(data, '$.by'), json_extract(data, '$.user'))
        FROM journal
) WHERE user;

-- Characters that are gone, whom the log still names.
CREATE TABLE departed (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    key TEXT NOT NULL,
    at INTEGER NOT NULL,
    name TEXT NOT NULL,
    owner INTEGER,
    PRIMARY KEY (server, key)
) WITHOUT ROWID;
INSERT INTO departed
SELECT server, key, at, json_extract(data, '$.name'), json_extract(data, '$.owner') FROM (
    SELECT server, key, at, data, max(number) FROM journal JOIN log USING (server, number)
    WHERE shelf = 'characters' AND data IS NOT NULL GROUP BY server, key
) WHERE (server, key) NOT IN (SELECT server, key FROM characters);

-- An NPC has appeared if it is in a fight, has been copied into one, or was hurt in the open.
ALTER TABLE characters ADD COLUMN appeared INTEGER NOT NULL DEFAULT 0;
UPDATE characters SET appeared = 1 WHERE owner IS NULL AND (
    fight
    OR (server, seat, name) IN (SELECT server, seat, copy_of FROM characters)
    OR EXISTS (SELECT 1 FROM fights WHERE server = characters.server AND instr(data, characters.key))
    OR (server, key, seat) IN (
        SELECT server, key, channel FROM journal JOIN log USING (server, number)
        WHERE shelf = 'characters' AND audience = 'table' AND summary LIKE '% attacked %'
    )
);

CREATE TABLE effects (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    key TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (server, key)
);

CREATE TABLE turns (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    key TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (server, key)
) WITHOUT ROWID;

ALTER TABLE trackers ADD COLUMN warned INTEGER NOT NULL DEFAULT 0;

ALTER TABLE offers ADD COLUMN user INTEGER;
ALTER TABLE offers ADD COLUMN channel INTEGER NOT NULL DEFAULT 0;
ALTER TABLE offers ADD COLUMN kind TEXT NOT NULL DEFAULT '';
CREATE INDEX offers_by_user ON offers (server, user, kind, key);
CREATE INDEX offers_by_channel ON offers (server, channel, kind, key);

-- An entry's sentence becomes its one deed. Whether a thread was private is not known, so players
-- read an entry in full only in the very channel or thread where it was made.
ALTER TABLE log RENAME COLUMN summary TO deeds;
ALTER TABLE log ADD COLUMN room INTEGER NOT NULL DEFAULT 0;
ALTER TABLE log ADD COLUMN own INTEGER NOT NULL DEFAULT 0;
UPDATE log SET room = channel, own = audience = 'self', deeds = json_array(json_object(
    'did', 'sentence', 'what', deeds, 'how', gm_note,
    'secret', json(CASE audience WHEN 'gm' THEN 'true' ELSE 'false' END)
));
INSERT OR IGNORE INTO log_seats SELECT server, number, channel FROM log;
ALTER TABLE log DROP COLUMN user_name;
ALTER TABLE log DROP COLUMN gm_note;
ALTER TABLE log DROP COLUMN audience;

-- /luck reads the log. Earlier rolls join it under numbers below 0, which nothing else reads.
INSERT INTO log (server, number, at, channel, room, user, deeds, undoer, in_fight, undone)
SELECT server, -row_number() OVER (PARTITION BY server), max(at), seat, seat, user,
    json_group_array(json_object('did', 'natural', 'sides', sides, 'natural', face)), 'nobody', 0, 0
FROM naturals GROUP BY server, seat, user, at / 86400;
INSERT INTO log_seats SELECT server, number, room FROM log WHERE number < 0;
DROP TABLE naturals;
DROP TABLE interactions;
