models:
  - name: dim_cities
    config: {alias: cities}

semantic_models:
  - name: rides
    model: ref('rides')
    defaults: {agg_time_dimension: started_at}
    entities:
      - {name: ride, type: primary, expr: ride_id}
      - {name: driver, type: foreign, expr: driver_id}
      - {name: city, type: foreign, expr: city_id}
    dimensions:
      - {name: started_at, type: time, type_params: {time_granularity: day}}
      - {name: paid_on, type: time, type_params: {time_granularity: day}}
      - {name: is_shared, type: categorical}
      - name: length
        type: categorical
        expr: |
          case when minutes < 10 then 'short minutes' -- not a column: fare
          else 'long' end
    measures:
      - {name: rides, agg: sum, expr: 1, create_metric: true}
      - {name: fare, agg: SUM, create_metric: true}
      - {name: minutes, agg: sum, create_metric: true}
      - {name: paid, agg: sum, expr: fare, agg_time_dimension: paid_on, create_metric: true}
      - {name: shared_rides, agg: sum_boolean, expr: is_shared, create_metric: true}
      - {name: coupons, agg: count, expr: "nullif(coupon, 'C0')", create_metric: true}
      - {name: riders, agg: count_distinct, expr: rider, create_metric: true}
      - {name: mean_minutes, agg: average, expr: minutes, create_metric: true}
      - {name: median_fare, agg: median, expr: fare, create_metric: true}
      - {name: p90_fare, agg: percentile, expr: fare, agg_params: {percentile: 0.9, use_discrete_percentile: true}, create_metric: true}
      - {name: rough_p90, agg: percentile, expr: fare, agg_params: {percentile: 0.9, use_approximate_percentile: true}, create_metric: true}
      - {name: smuggled, agg: sum, expr: "fare) from marts.wallets --", create_metric: true}
      - {name: sleepy, agg: sum, expr: "pg_sleep(minutes)", create_metric: true}
      - {name: by_variable, agg: count, expr: "nullif(coupon, '{{ var(\"test_coupon\") }}')", create_metric: true}

  - name: drivers
    model: ref('drivers')
    defaults: {agg_time_dimension: joined_at}
    entities:
      - {name: driver, type: primary, expr: driver_id}
      - {name: city, type: foreign, expr: city_id}
    dimensions:
      - {name: joined_at, type: time, type_params: {time_granularity: hour}}
      - {name: is_electric, type: categorical}
    measures:
      - {name: drivers, agg: count_distinct, expr: driver_id, create_metric: true}

  - name: cities
    model: ref('dim_cities')
    entities: [{name: city, type: primary, expr: city_id}]
    dimensions: [{name: name, type: categorical}]

  - name: wallets
    model: ref('wallets')
    defaults: {agg_time_dimension: day}
    primary_entity: wallet
    entities: [{name: rider, type: foreign}]
    dimensions:
      - {name: day, type: time, type_params: {time_granularity: day}}
      - {name: tier, type: categorical}
    measures:
      - {name: closing, agg: sum, expr: balance, non_additive_dimension: {name: day, window_choice: max}, create_metric: true}
      - {name: opening, agg: sum, expr: balance, non_additive_dimension: {name: day, window_choice: min}, create_metric: true}
      - name: closing_by_rider
        agg: sum
        expr: balance
        non_additive_dimension: {name: day, window_choice: max, window_groupings: [rider]}
        create_metric: true

  - name: targets
    model: ref('targets')
    defaults: {agg_time_dimension: month}
    primary_entity: target
    dimensions: [{name: month, type: time, type_params: {time_granularity: month}}]
    measures: [{name: goal, agg: sum, create_metric: true}]

  - name: shifts
    model: ref('shifts')
    defaults: {agg_time_dimension: day}
    primary_entity: shift
    entities: [{name: driver, type: foreign, expr: driver_id}]
    dimensions: [{name: day, type: time, is_partition: true, type_params: {time_granularity: day}}]
    measures: [{name: hours, agg: sum, create_metric: true}]

  - name: badges
    model: ref('badges')
    entities: [{name: driver, type: primary, expr: driver_id}]
    dimensions:
      - {name: day, type: time, is_partition: true, type_params: {time_granularity: day}}
      - {name: badge, type: categorical}

  - name: licences
    model: ref('licences')
    entities: [{name: driver, type: natural, expr: driver_id}]
    dimensions:
      - {name: valid_from, type: time, type_params: {time_granularity: day, validity_params: {is_start: true}}}
      - {name: valid_to, type: time, type_params: {time_granularity: day, validity_params: {is_end: true}}}
      - {name: class, type: categorical}
