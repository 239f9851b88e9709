-- Things that earlier releases named after a character, as in `Mira's sword`, and what each is to
-- be called if that character is erased.
CREATE TABLE namesakes (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    character TEXT NOT NULL,
    name TEXT NOT NULL,
    nameless TEXT NOT NULL
);

ALTER TABLE characters ADD COLUMN companion INTEGER NOT NULL DEFAULT 0;
ALTER TABLE log DROP COLUMN in_fight;
