ALTER TABLE visits ADD COLUMN `n;` INT;
UPDATE visits SET `n;` = (SELECT COUNT(*) FROM visits$snapshots);
ALTER TABLE visits RENAME COLUMN `n;` TO n;
