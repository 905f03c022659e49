name: rides
models:
  rides:
    +materialized: table
