-- Statements in the shapes that BI tools and agents send.
-- case: powerbi-01: navigator preview, every column, no grouping
select "src"."order_date" as "order_date", "src"."status" as "status", "src"."priority" as "priority", "src"."customer_name" as "customer_name", "src"."segment" as "segment", "src"."nation" as "nation", "src"."region" as "region", "src"."revenue" as "revenue", "src"."order_count" as "order_count", "src"."customers" as "customers", "src"."avg_order_value" as "avg_order_value", "src"."urgent_share" as "urgent_share" from "public"."orders" "src" limit 100
-- means:
select order_date, status, priority, customer_name, segment, nation, region, measure(revenue), measure(order_count), measure(customers), measure(avg_order_value), measure(urgent_share) from orders group by 1, 2, 3, 4, 5, 6, 7
-- any: 100
-- case: powerbi-02: import mode: whole view, no limit
select "$src"."order_date", "$src"."status", "$src"."priority", "$src"."customer_name", "$src"."segment", "$src"."nation", "$src"."region", "$src"."revenue", "$src"."order_count", "$src"."customers", "$src"."avg_order_value", "$src"."urgent_share" from "public"."orders" "$src"
-- means:
select order_date, status, priority, customer_name, segment, nation, region, measure(revenue), measure(order_count), measure(customers), measure(avg_order_value), measure(urgent_share) from orders group by 1, 2, 3, 4, 5, 6, 7
-- case: powerbi-03: card: grand total of one metric
select sum("r"."revenue") as "m0" from "public"."orders" "r"
-- case: powerbi-04: slicer values under two wrappers
select "w"."nation" from (select "r"."nation" as "nation" from (select "nation" from "public"."orders" "$src") "r" group by "nation") "w" order by "w"."nation" limit 101
-- ordered
-- case: powerbi-06: SUM of a ratio over a filtered ungrouped subquery
select "r"."segment" as "segment", sum("r"."urgent_share") as "m0" from (select "w"."order_date", "w"."status", "w"."priority", "w"."customer_name", "w"."segment", "w"."nation", "w"."region", "w"."revenue", "w"."order_count", "w"."customers", "w"."avg_order_value", "w"."urgent_share" from "public"."orders" "w" where "w"."region" = 'EUROPE' and "w"."status" in ('F', 'P')) "r" group by "segment" limit 1000001
-- case: powerbi-08: distinct count idiom on a metric
select "r"."region" as "region", count(distinct("r"."customers")) + max(case when "r"."customers" is null then 1 else 0 end) as "m0" from "public"."orders" "r" group by "region" limit 1000001
-- refused: metric_used_as_value
-- case: powerbi-09: distinct count idiom on a dimension
select count(distinct("r"."customer_name")) + max(case when "r"."customer_name" is null then 1 else 0 end) as "m0" from "public"."orders" "r"
-- case: powerbi-10: average sent as SUM and COUNT, divided by the client
select "r"."segment" as "segment", sum("r"."avg_order_value") as "m0", count("r"."avg_order_value") as "m1" from "public"."orders" "r" group by "segment" limit 1000001
-- refused: metric_aggregate_mismatch
-- case: powerbi-11: date slicer bounds
select min("r"."order_date") as "m0", max("r"."order_date") as "m1" from (select "order_date" from "public"."orders" "$src") "r"
-- case: powerbi-12: numeric slicer bounds on a metric
select min("r"."revenue") as "m0", max("r"."revenue") as "m1" from (select "revenue" from "public"."orders" "$src") "r"
-- refused: metric_aggregate_mismatch
-- case: powerbi-14: computed text key made below the grouping
select "r"."k1" as "k1", sum(cast("r"."customers" as decimal)) as "m0" from (select "w"."customers" as "customers", left(cast(extract(year from "w"."order_date") as varchar), 4000) || (' Q' || left(cast(extract(quarter from "w"."order_date") as varchar), 4000)) as "k1" from "public"."orders" "w") "r" group by "k1" limit 1000001
-- means:
select extract(year from order_date) || ' Q' || extract(quarter from order_date), sum(customers) from orders group by 1
-- case: powerbi-16: row count
select count(1) as "m0" from "public"."orders" "r"
-- case: powerbi-18: regrouping an already grouped subquery (ratio)
select "r"."region" as "region", sum("r"."u") as "m0" from (select region, nation, sum(urgent_share) as u from public.orders group by 1, 2) "r" group by "region" limit 1000001
-- refused: metric_not_additive
-- case: tableau-01: grand total guarded by HAVING COUNT(1)>0
SELECT SUM("orders"."revenue") AS "total:revenue" FROM "public"."orders" "orders" HAVING (COUNT(1) > 0)
-- case: tableau-02: same guard, nothing matches: zero rows
SELECT SUM("orders"."urgent_share") AS "total:share" FROM "public"."orders" "orders" WHERE (CAST("orders"."region" AS TEXT) = 'ATLANTIS') HAVING (COUNT(1) > 0)
-- case: tableau-03: text cast, ordinal grouping, aggregate listed first
SELECT SUM("orders"."customers") AS "total:customers", AVG("orders"."avg_order_value") AS "mean:aov", CAST("orders"."segment" AS TEXT) AS "segment" FROM "public"."orders" "orders" GROUP BY 3
-- case: tableau-04: discrete year and quarter
SELECT CAST(TRUNC(EXTRACT(YEAR FROM "orders"."order_date")) AS INTEGER) AS "part:year", CAST(TRUNC(EXTRACT(QUARTER FROM "orders"."order_date")) AS INTEGER) AS "part:quarter", SUM("orders"."revenue") AS "total:revenue" FROM "public"."orders" "orders" GROUP BY 1, 2
-- case: tableau-05: continuous month with timestamp range
SELECT DATE_TRUNC('MONTH', CAST("orders"."order_date" AS TIMESTAMP)) AS "trunc:month", SUM("orders"."order_count") AS "total:orders" FROM "public"."orders" "orders" WHERE (("orders"."order_date" >= (TIMESTAMP '1995-01-01 00:00:00.000')) AND ("orders"."order_date" <= (DATE '1995-12-31'))) GROUP BY 1
-- case: tableau-08: filter domain
SELECT CAST("orders"."priority" AS TEXT) AS "priority" FROM "public"."orders" "orders" GROUP BY 1 ORDER BY 1 ASC NULLS FIRST
-- ordered
-- case: tableau-09: exclude filter as boolean CASE
SELECT CAST("orders"."region" AS TEXT) AS "region", SUM("orders"."revenue") AS "total:revenue" FROM "public"."orders" "orders" WHERE (CASE WHEN (("orders"."status" IN ('P', 'O')) OR ("orders"."status" IS NULL)) THEN FALSE ELSE TRUE END) GROUP BY 1
-- case: tableau-11: top N self join
SELECT CAST("orders"."customer_name" AS TEXT) AS "customer_name", SUM("orders"."revenue") AS "total:revenue" FROM "public"."orders" "orders" INNER JOIN (SELECT CAST("orders"."customer_name" AS TEXT) AS "customer_name", SUM("orders"."revenue") AS "$rank_by" FROM "public"."orders" "orders" GROUP BY 1 ORDER BY 2 DESC NULLS LAST, 1 ASC NULLS FIRST LIMIT 10) "j0" ON (CAST("orders"."customer_name" AS TEXT) = "j0"."customer_name") GROUP BY 1
-- case: tableau-13: FIXED level of detail joined back
SELECT CAST("orders"."nation" AS TEXT) AS "nation", SUM("orders"."revenue") AS "total:revenue", MIN("j0"."lod") AS "region_total" FROM "public"."orders" "orders" INNER JOIN (SELECT "orders"."region" AS "region", SUM("orders"."revenue") AS "lod" FROM "public"."orders" "orders" GROUP BY 1) "j0" ON ("orders"."region" IS NOT DISTINCT FROM "j0"."region") GROUP BY 1
-- case: tableau-15: INCLUDE level of detail: intended second aggregation
SELECT "j0"."region" AS "region", AVG("j0"."lod") AS "mean_per_customer" FROM (SELECT "orders"."region" AS "region", "orders"."customer_name" AS "customer_name", SUM("orders"."revenue") AS "lod" FROM "public"."orders" "orders" GROUP BY 1, 2) "j0" GROUP BY 1
-- case: tableau-16: number of records
SELECT CAST("orders"."status" AS TEXT) AS "status", SUM(1) AS "rows:sum", COUNT(1) AS "rows:count" FROM "public"."orders" "orders" GROUP BY 1
-- case: tableau-17: CASE inside the aggregate (year against year)
SELECT CAST("orders"."region" AS TEXT) AS "region", SUM((CASE WHEN (EXTRACT(YEAR FROM "orders"."order_date") = 1996) THEN "orders"."customers" ELSE NULL END)) AS "this_year", SUM((CASE WHEN (EXTRACT(YEAR FROM "orders"."order_date") = 1995) THEN "orders"."revenue" ELSE 0 END)) AS "last_year" FROM "public"."orders" "orders" GROUP BY 1
-- case: tableau-19: ATTR as MIN and MAX of a dimension
SELECT CAST("orders"."nation" AS TEXT) AS "nation", MIN("orders"."region") AS "lo", MAX("orders"."region") AS "hi", SUM("orders"."revenue") AS "total:revenue" FROM "public"."orders" "orders" GROUP BY 1
-- case: tableau-21: custom SQL wrapped, constant column
SELECT 1 AS "one", SUM("Hand Written"."avg_order_value") AS "total:aov" FROM (SELECT * FROM orders WHERE segment = 'BUILDING') "Hand Written" GROUP BY 1
-- case: tableau-22: bins over a metric
SELECT CAST(FLOOR("orders"."revenue" / 50000) AS BIGINT) AS "bin", COUNT("orders"."revenue") AS "n" FROM "public"."orders" "orders" GROUP BY 1
-- refused: metric_used_as_value
-- case: tableau-23: metadata probe returning no rows
SELECT * FROM (SELECT * FROM "public"."orders") "probe" WHERE (0 = 1)
-- means:
select order_date, status, priority, customer_name, segment, nation, region, measure(revenue), measure(order_count), measure(customers), measure(avg_order_value), measure(urgent_share) from orders group by 1, 2, 3, 4, 5, 6, 7 having false
-- case: metabase-01: readability probe
SELECT TRUE AS "ok" FROM "public"."orders" WHERE 1 <> 1 LIMIT 0
-- case: metabase-02: fingerprint sample
SELECT "inner_q"."cut1" AS "cut1", "inner_q"."order_date" AS "order_date", "inner_q"."revenue" AS "revenue", "inner_q"."urgent_share" AS "urgent_share" FROM (SELECT SUBSTRING("public"."orders"."nation", 1, 1234) AS "cut1", "public"."orders"."order_date" AS "order_date", "public"."orders"."revenue" AS "revenue", "public"."orders"."urgent_share" AS "urgent_share" FROM "public"."orders") AS "inner_q" LIMIT 100
-- means:
select substring(nation, 1, 1234), order_date, measure(revenue), measure(urgent_share) from orders group by 1, 2
-- any: 100
-- case: metabase-03: field values scan
SELECT "public"."orders"."segment" AS "segment" FROM "public"."orders" GROUP BY "public"."orders"."segment" ORDER BY "public"."orders"."segment" ASC LIMIT 1000
-- ordered
-- case: metabase-04: field values scan on a metric
SELECT "public"."orders"."order_count" AS "order_count" FROM "public"."orders" GROUP BY "public"."orders"."order_count" ORDER BY "public"."orders"."order_count" ASC LIMIT 1000
-- refused: metric_used_as_value
-- case: metabase-05: default count, leading comment
-- question 17, user 4
SELECT COUNT(*) AS "count" FROM "public"."orders"
-- case: metabase-06: month bucket whose alias shadows the column
SELECT CAST(DATE_TRUNC('month', "public"."orders"."order_date") AS date) AS "order_date", SUM("public"."orders"."revenue") AS "sum" FROM "public"."orders" GROUP BY CAST(DATE_TRUNC('month', "public"."orders"."order_date") AS date) ORDER BY CAST(DATE_TRUNC('month', "public"."orders"."order_date") AS date) ASC
-- ordered
-- case: metabase-08: relative dates from NOW()
SELECT SUM("public"."orders"."revenue") AS "sum" FROM "public"."orders" WHERE ("public"."orders"."order_date" >= DATE_TRUNC('year', (NOW() + INTERVAL '-400 year'))) AND ("public"."orders"."order_date" < CAST(NOW() AS date))
-- case: metabase-10: case-blind contains, not-equal keeps nulls, sort by alias
SELECT "public"."orders"."nation" AS "nation", SUM("public"."orders"."customers") AS "sum" FROM "public"."orders" WHERE (LOWER("public"."orders"."nation") LIKE '%an%') AND (("public"."orders"."status" <> 'P') OR ("public"."orders"."status" IS NULL)) GROUP BY "public"."orders"."nation" ORDER BY "sum" DESC, "public"."orders"."nation" ASC
-- ordered
-- case: metabase-11: filter after summarising
SELECT "inner_q"."nation" AS "nation", "inner_q"."sum" AS "sum" FROM (SELECT "public"."orders"."nation" AS "nation", SUM("public"."orders"."revenue") AS "sum" FROM "public"."orders" GROUP BY "public"."orders"."nation" ORDER BY "public"."orders"."nation" ASC) AS "inner_q" WHERE "inner_q"."sum" > 1000000 LIMIT 2000
-- case: metabase-13: share of rows meeting a condition
SELECT SUM(CASE WHEN "public"."orders"."status" = 'F' THEN 1 ELSE 0.0 END) / COUNT(*) AS "share" FROM "public"."orders"
-- case: metabase-14: drill to rows with a WHERE on a metric
SELECT "public"."orders"."order_date" as "order_date", "public"."orders"."status" as "status", "public"."orders"."priority" as "priority", "public"."orders"."customer_name" as "customer_name", "public"."orders"."segment" as "segment", "public"."orders"."nation" as "nation", "public"."orders"."region" as "region", "public"."orders"."revenue" as "revenue", "public"."orders"."order_count" as "order_count", "public"."orders"."customers" as "customers", "public"."orders"."avg_order_value" as "avg_order_value", "public"."orders"."urgent_share" as "urgent_share" FROM "public"."orders" WHERE ("public"."orders"."region" = 'ASIA') AND ("public"."orders"."revenue" > 390000) LIMIT 2000
-- refused: metric_used_as_value
-- case: metabase-15: median and deviation of a metric
SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY "public"."orders"."revenue" ASC) AS "median", STDDEV_POP("public"."orders"."revenue") AS "stddev" FROM "public"."orders"
-- refused: metric_aggregate_mismatch
-- case: superset-03: virtual dataset
SELECT region AS region, AVG(avg_order_value) AS aov FROM (SELECT * FROM orders WHERE priority <> '5-LOW') AS vt GROUP BY region ORDER BY aov DESC LIMIT 1000
-- ordered
-- case: superset-05: filter values with search
SELECT DISTINCT customer_name AS v FROM public.orders WHERE customer_name ILIKE '%00012%' ORDER BY 1 LIMIT 1000
-- case: superset-06: raw records, paged
SELECT order_date AS order_date, nation AS nation, revenue AS revenue FROM public.orders ORDER BY order_date DESC, nation, revenue LIMIT 50 OFFSET 100
-- means:
select order_date, nation, measure(revenue) from orders group by 1, 2 order by 1 desc, 2, 3 limit 50 offset 100
-- ordered
-- case: looker_studio-01: second-truncated date, grouped by alias, record count
SELECT CAST(DATE_TRUNC('SECOND', "order_date") AS DATE) AS "f_day", COUNT(1) AS "f_rows", SUM("revenue") AS "f_rev" FROM orders WHERE DATE_TRUNC('SECOND', "order_date") BETWEEN CAST('1995-06-01 00:00:00.000000' AS TIMESTAMP) AND CAST('1995-06-30 23:59:59.999999' AS TIMESTAMP) GROUP BY "f_day"
-- case: looker_studio-03: custom query wrapped, month part
SELECT EXTRACT(MONTH FROM DATE_TRUNC('SECOND', "order_date"))::integer AS "f_m", SUM("urgent_share") AS "f_u" FROM (SELECT * FROM orders) AS q GROUP BY "f_m" ORDER BY "f_u" DESC LIMIT 2000001
-- ordered
-- case: quicksight-02: ranked groups with an "other" bucket re-summing a sum
SELECT CASE WHEN "$pos" > 5 THEN NULL ELSE "nation" END AS "v.nation", CASE WHEN "$pos" > 5 THEN 1 ELSE 0 END AS "is_rest", SUM("v.m") AS "v.m", COUNT(*) AS "$groups", SUM("n") AS "n" FROM (SELECT "nation", SUM("revenue") AS "v.m", COUNT(*) AS "n", DENSE_RANK() OVER (ORDER BY SUM("revenue") DESC NULLS LAST, "nation" NULLS FIRST) AS "$pos" FROM "public"."orders" GROUP BY "nation") AS "g" GROUP BY CASE WHEN "$pos" > 5 THEN NULL ELSE "nation" END, CASE WHEN "$pos" > 5 THEN 1 ELSE 0 END
-- case: grafana-02: bare metric beside one dimension, no GROUP BY
SELECT order_date AS "time", urgent_share FROM orders WHERE order_date BETWEEN '1997-01-01T00:00:00Z' AND '1997-01-31T00:00:00Z' ORDER BY 1
-- means:
select order_date, measure(urgent_share) from orders where order_date between '1997-01-01' and '1997-01-31' group by 1 order by 1
-- ordered
-- case: grafana-03: variable values
SELECT DISTINCT nation AS __text, lower(nation) AS __value FROM orders WHERE region IN ('EUROPE','ASIA') ORDER BY 1
-- ordered
-- case: dbeaver-01: data tab (row cap travels in Execute)
SELECT o.* FROM public.orders AS o
-- means:
select order_date, status, priority, customer_name, segment, nation, region, measure(revenue), measure(order_count), measure(customers), measure(avg_order_value), measure(urgent_share) from orders group by 1, 2, 3, 4, 5, 6, 7
-- case: dbeaver-02: row count button
SELECT COUNT(*) FROM public.orders AS o WHERE o.status = 'O'
-- case: excel-01: Microsoft Query: three-part name, column subset, no grouping
SELECT orders.region, orders.revenue FROM metrics.public.orders orders WHERE (orders.order_date >= '1998-01-01'::date) ORDER BY orders.region
-- means:
select region, measure(revenue) from orders where order_date >= '1998-01-01' group by 1 order by 1
-- ordered
-- case: excel-02: Power Query group-by folded
select "r"."segment" as "segment", count(1) as "Rows", sum("r"."revenue") as "Total" from "public"."orders" "r" group by "segment"
-- case: agent-01: share of total and rank
SELECT region, sum(revenue) AS r, round(100 * sum(revenue) / sum(sum(revenue)) OVER (), 1) AS pct, rank() OVER (ORDER BY sum(revenue) DESC) FROM orders GROUP BY region
-- case: agent-03: ROLLUP on non-additive metrics
SELECT coalesce(region, 'ALL') AS region, sum(customers), avg(urgent_share) FROM orders GROUP BY ROLLUP (orders.region)
-- case: agent-04: FILTER clause
SELECT segment, sum(revenue) FILTER (WHERE status = 'F') AS done, sum(customers) FILTER (WHERE split_part(priority, '-', 1)::int <= 2) AS hurried FROM orders GROUP BY segment
-- case: agent-05: total row by UNION ALL
SELECT region, sum(customers) FROM orders GROUP BY region UNION ALL SELECT 'TOTAL', sum(customers) FROM orders
-- case: agent-07: join that repeats rows
SELECT o.region, sum(o.revenue) FROM orders o JOIN (VALUES ('EUROPE', 'a'), ('EUROPE', 'b'), ('ASIA', 'a')) AS v(region, tag) USING (region) GROUP BY 1
-- refused: join_repeats_rows
-- case: agent-08: calendar gap fill
SELECT d::date AS day, coalesce(sum(o.revenue), 0) FROM generate_series(date '1998-07-25', date '1998-08-10', interval '1 day') AS d LEFT JOIN orders o ON o.order_date = d::date GROUP BY 1 ORDER BY 1
-- ordered
-- case: agent-09: aggregate above an ungrouped LIMIT
SELECT sum(revenue) FROM (SELECT revenue FROM orders ORDER BY revenue DESC LIMIT 100) s
-- refused: metric_used_as_value
-- case: superset-01: time series; alias shadows the column
SELECT DATE_TRUNC('quarter', order_date) AS order_date, segment AS segment, sum(revenue) AS "Revenue (sum)" FROM public.orders WHERE order_date >= TO_DATE('1996-01-01', 'YYYY-MM-DD') AND order_date < TO_DATE('1997-01-01', 'YYYY-MM-DD') GROUP BY DATE_TRUNC('quarter', order_date), segment ORDER BY "Revenue (sum)" DESC LIMIT 10000
-- ordered
-- case: superset-07: COUNT DISTINCT of a distinct-count metric, timestamp bounds
SELECT count(DISTINCT customers) AS c FROM public.orders WHERE order_date >= TO_TIMESTAMP('1997-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.US') AND (region IS NULL OR region IN ('ASIA', 'EUROPE')) LIMIT 50000
-- case: quicksight-01: unrequested COUNT(*) beside the metric
SELECT date_trunc('month', "order_date") AS "v.month", SUM("revenue") AS "v.rev", COUNT(*) AS "n" FROM "public"."orders" WHERE "order_date" >= date_trunc('day', TO_TIMESTAMP('1994-01-01 00:00:00', 'yyyy-MM-dd HH24:mi:ss')) AND "order_date" < date_trunc('day', TO_TIMESTAMP('1994-12-31 00:00:00', 'yyyy-MM-dd HH24:mi:ss')) + 1 * interval '1 DAY' GROUP BY date_trunc('month', "order_date") ORDER BY date_trunc('month', "order_date") DESC NULLS LAST LIMIT 2500
-- ordered
