cubes:
  - name: routes
    sql_table: routes
    joins: [{name: zones, relationship: many_to_one, sql: "{CUBE}.zone = {zones}.id"}]
    dimensions: [{name: kind, sql: kind, type: string}]
    measures: [{name: count, type: count}]
  - {name: zones, sql_table: zones, dimensions: [{name: name, sql: name, type: string}]}
  - {name: scans, sql_table: scans, measures: [{name: count, type: count}]}

views:
  - {name: overview, cubes: [{join_path: parcels, includes: "*"}]}
