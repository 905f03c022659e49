Grafana's query builder takes search_path apart to decide which names need a schema.

-- case: grafana-version
select current_setting('server_version_num')::int / 100 as version

-- case: grafana-extension
select extversion from pg_extension where extname = 'timescaledb'

-- case: grafana-schemas
select schema_name from information_schema.schemata where schema_name <> 'pg_toast' order by schema_name

-- case: grafana-tables
select case when quote_ident(table_schema) in (
         select case trim(entries[n]) when '"$user"' then user else trim(entries[n]) end
         from string_to_array(current_setting('search_path'), ',') entries,
              generate_series(array_lower(string_to_array(current_setting('search_path'), ','), 1),
                              array_upper(string_to_array(current_setting('search_path'), ','), 1)) as n
       ) then '' else quote_ident(table_schema) || '.' end || quote_ident(table_name) as "table"
from information_schema.tables where table_name in ('orders', 'stuck', 'schemata')
order by case when table_schema in (select user) then 0 else 1 end, 1

-- case: grafana-columns
select quote_ident(column_name), data_type from information_schema.columns
where case array_length(parse_ident('public."orders"'), 1)
        when 2 then table_schema = (parse_ident('public."orders"'))[1] and quote_ident(table_name) = (parse_ident('public."orders"'))[2]
      end
order by ordinal_position

-- case: grafana-time-macros
select floor(extract(epoch from placed_at) / 3600) * 3600 as "time", sum(revenue) from orders
where placed_at between '2024-03-31T00:00:00Z' and '2024-04-30T12:00:00.5Z' group by 1 order by 1
