CREATE TABLE note (id ${id}, text TEXT NOT NULL, picture ${bytes});
