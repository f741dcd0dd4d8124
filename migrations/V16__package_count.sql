-- How many rows `package_uses` has. Counting them took a third of each page of the list.
ALTER TABLE enrichment ADD used_packages bigint NOT NULL DEFAULT 0;
UPDATE enrichment SET used_packages = (SELECT count(*) FROM package_uses);
