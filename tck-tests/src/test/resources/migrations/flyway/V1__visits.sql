-- Without a key, so that a second run would show.
CREATE TABLE visits (note STRING);
INSERT INTO visits VALUES ('a;b'), ($$it's;$$), (E'c\';');
