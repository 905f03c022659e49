cubes:
  - name: parcels
    sql_table: parcels
    joins:
      - {name: routes, relationship: many_to_one, sql: "{CUBE}.depot = {routes}.depot AND {routes}.line = {CUBE}.line"}
      - {name: scans, relationship: one_to_many, sql: "{CUBE}.id = {scans}.parcel"}
      - {name: zones, relationship: many_to_one, sql: "{CUBE}.line % 2 = {zones}.id"}
    dimensions:
      - {name: id, sql: id, type: number, primary_key: true}
      - {name: sent_at, sql: sent_at, type: time}
      - {name: gross, sql: "{CUBE}.grams + 100", type: number}
      - name: size
        type: string
        case:
          when: [{sql: "{gross} * 2 > 1000", label: "it's big"}]
          else: {label: {sql: "{CUBE}.depot"}}
      - {name: scan_count, sql: "{scans.count}", type: number, sub_query: true}
    segments:
      - {name: is_express, sql: "{routes.kind} = 'express'"}
    measures:
      - {name: count, type: count}
      - {name: lines, sql: line, type: count_distinct}
      - {name: postage, sql: price, type: sum, public: false}
      - {name: mean_gross, sql: "{gross}", type: avg}
      - name: express_postage
        sql: price
        type: sum
        filters: [{sql: "{routes.kind} = 'express'"}, {sql: "{CUBE}.grams < 200 OR {CUBE}.grams > 600"}]
      - {name: express_share, sql: "100 * {express_postage} / NULLIF({CUBE.postage}, 0)", type: number}
      - {name: spread, sql: "max(grams) - min(grams)", type: number}
      - {name: running, type: count, rolling_window: {trailing: unbounded}}
      - {name: three_days, sql: price, type: sum, rolling_window: {trailing: 3 day}}

      - {name: upcoming, type: count, rolling_window: {leading: 3 day}}
      - {name: per_line, sql: "{count} / {lines}", type: number}
      - {name: rough_lines, sql: line, type: count_distinct_approx}
      - {name: last_year, sql: "{count}", type: number, multi_stage: true}
      - {name: kilometres, sql: "{routes}.km", type: sum}
      - {name: per_route, sql: "1.0 * {count} / {routes.count}", type: number}
      - {name: circular, sql: "{circular} + 1", type: number}

  - {name: returns, extends: parcels, sql_table: returns}
  - {name: heavy, sql: SELECT * FROM parcels WHERE grams > 500, measures: [{name: count, type: count}]}
  - name: secret
    sql_table: parcels
    measures: [{name: count, type: count}]
    access_policy: [{role: manager}]
