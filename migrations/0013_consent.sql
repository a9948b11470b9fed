-- Who made the channel part of the campaign: 0 for Manage Server, and -1 once they have been erased.
ALTER TABLE links ADD COLUMN author INTEGER NOT NULL DEFAULT -1;
UPDATE links SET author = coalesce(
    (SELECT campaign ->> '$.gms[0]' FROM campaigns WHERE id = links.campaign AND json_valid(campaign)), -1);
