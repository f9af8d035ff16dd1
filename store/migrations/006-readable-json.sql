-- Postgres stores any JSON, but -> and ->> fail on a whole document if one string in it holds \u0000 or half of a
-- surrogate pair. Queries look inside a document through this. Escaped backslashes are put out of the way first.
create function readable(document json) returns json language sql immutable strict parallel safe as $$
  select case when strpos(document::text, '\u') = 0 then document else regexp_replace(
    replace(document::text, '\\', '\u005c'), '\\u(0000|d[89a-f][0-9a-f]{2})', '\\ufffd', 'g'
  )::json end
$$;

drop index runs_expr_idx;
create index on runs ((readable(plan) ->> 'schedule')) where kind = 'sweep';
