ALTER TABLE workers ADD apps jsonb NOT NULL DEFAULT '[]';
