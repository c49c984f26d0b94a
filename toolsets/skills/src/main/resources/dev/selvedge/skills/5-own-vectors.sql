-- Vectors are stored only for an encoder that the settings name, one for each skill. Those of earlier
-- releases are in another form, and may have come from a dump; they are made again from the skills.
DELETE FROM skill_vector;
