models:
  - name: orders
    semantic_model: {enabled: true}
    agg_time_dimension: ordered_on
    columns:
      - {name: id, entity: {type: primary, name: order}}
      - {name: customer_id, entity: {type: foreign, name: customer}}
      - {name: ordered_on, granularity: day, dimension: time}
      - name: status
        description: "Où en est la commande: \"paid\" or 'open' # not a comment\nA second line, with ${HOME} and a \\."
        dimension: {type: categorical}
        config: {tags: [PII.Sensitive]}
        data_tests: [not_null]
    derived_semantics:
      dimensions: [{name: is_large, type: categorical, expr: amount > 10}]
    metrics:
      - {name: revenue, type: simple, agg: sum, expr: amount}
      - {name: large_orders, agg: count, expr: 1, filter: "{{ Dimension('order__is_large') }}", fill_nulls_with: 0, hidden: true}
      - {name: low_amount, type: simple, agg: percentile, expr: amount, percentile: 0.3, percentile_type: discrete}
      - {name: running, type: cumulative, input_metric: revenue, period_agg: last}
  - name: customers
    semantic_model: true
    columns:
      - {name: id, entity: {type: primary, name: customer}}
      - {name: region, dimension: categorical}
  - name: ghosts
    semantic_model: true

metrics:
  - {name: per_large_order, type: ratio, numerator: revenue, denominator: {name: large_orders}}
  - {name: doubled, type: derived, expr: 2 * r, input_metrics: [{name: revenue, alias: r}]}
