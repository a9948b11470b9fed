-- How many bytes each member has stored today. A member is a hash of their id, so that erasing
-- them leaves no id here and gives them no fresh allowance.
CREATE TABLE daily_storage (
    day    INTEGER NOT NULL,
    member INTEGER NOT NULL,
    bytes  INTEGER NOT NULL,
    PRIMARY KEY (day, member)
) STRICT, WITHOUT ROWID;
