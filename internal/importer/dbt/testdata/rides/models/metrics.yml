metrics:
  - name: electric_fare
    type: simple
    type_params:
      measure: {name: fare, filter: "{{ Dimension('ride__is_shared') }} or {{ Entity('city') }} = 2"}
    filter: "{{ Dimension('driver__is_electric') }}"
  - name: february_lyon_rides
    type: simple
    type_params: {measure: rides}
    filter:
      - "{{ TimeDimension('metric_time', 'month') }} = '2024-02-01'"
      - "{{ Dimension('city__name', entity_path=['driver']) }} = 'Lyon'"
  - name: rides_or_zero
    type: simple
    type_params: {measure: {name: rides, fill_nulls_with: 0, join_to_timespine: true}}
  - name: shared_share
    type: ratio
    type_params:
      numerator: {name: rides, filter: "{{ Dimension('ride__is_shared') }}"}
      denominator: rides
  - name: oslo_shared_share
    type: derived
    type_params: {expr: 100 * s, metrics: [{name: shared_share, alias: s}]}
    filter: "{{ Dimension('city__name') }} = 'Oslo'"
  - {name: rides_per_driver, type: ratio, type_params: {numerator: rides, denominator: drivers}}
  - {name: fare_per_minute, type: derived, type_params: {expr: "fare / NULLIF(minutes, 0)", metrics: [fare, minutes]}}
  - {name: fare_so_far, type: cumulative, type_params: {measure: fare, cumulative_type_params: {period_agg: last}}}
  - {name: fare_so_far_at_start, type: cumulative, type_params: {measure: fare}}
  - {name: weekly_riders, type: cumulative, type_params: {measure: riders, window: 7 days}}
  - {name: two_months_fare, type: cumulative, type_params: {measure: fare, cumulative_type_params: {window: 2 months}}}
  - {name: fare_to_date, type: cumulative, type_params: {measure: fare, cumulative_type_params: {grain_to_date: month, period_agg: last}}}
  - {name: two_months_goal, type: cumulative, type_params: {measure: goal, cumulative_type_params: {window: 2 months}}}
  - name: monthly_change
    type: derived
    type_params: {expr: fare - before, metrics: [fare, {name: fare, offset_window: 1 month, alias: before}]}
  - name: riders_five_days_ago
    type: derived
    type_params: {expr: riders, metrics: [{name: riders, offset_window: 5 days}]}
  - {name: at_month_start, type: derived, type_params: {expr: fare_per_minute, metrics: [{name: fare_per_minute, offset_to_grain: month}]}}
  - {name: balance_change, type: derived, type_params: {expr: closing - opening, metrics: [closing, opening]}}

  # None of these can be carried.
  - {name: minutes_per_ride, type: derived, type_params: {expr: minutes / rides, metrics: [minutes, rides]}}
  - {name: two_months_riders, type: cumulative, type_params: {measure: riders, window: 2 months}}
  - {name: busy_drivers, type: simple, type_params: {measure: drivers}, filter: "{{ Metric('rides', group_by=['driver']) }} > 5"}
  - {name: gold_closing, type: simple, type_params: {measure: closing}, filter: "{{ Dimension('wallet__tier') }} = 'gold'"}
  - {name: class_b_rides, type: simple, type_params: {measure: rides}, filter: "{{ Dimension('driver__class') }} = 'B'"}
  - {name: silver_rides, type: simple, type_params: {measure: rides}, filter: "{{ Dimension('driver__badge') }} = 'silver'"}
  - {name: fare_since_march, type: cumulative, type_params: {measure: fare}, filter: "{{ TimeDimension('metric_time', 'day') }} >= '2024-03-01'"}
  - {name: endless, type: derived, type_params: {expr: endless + 1, metrics: [endless]}}
  - {name: from_the_future, type: simple, type_params: {measure: rides, sample_rate: 0.5}}
  - name: second_ride
    type: conversion
    type_params: {conversion_type_params: {entity: driver, base_measure: rides, conversion_measure: rides}}
