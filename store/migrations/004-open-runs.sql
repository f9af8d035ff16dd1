-- Reaping and the cap on targets look at the few open runs among many ended ones.
create index on runs (created_at) where ending is null;
