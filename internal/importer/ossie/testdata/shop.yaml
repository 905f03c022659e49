version: 0.2.0.dev0
semantic_model:
  - name: shop
    ai_context: {instructions: Orders and who placed them.}
    datasets:
      - name: orders
        source: SHOP.PUBLIC.ORDERS
        primary_key: [id]
        fields:
          - name: status
            label: PII.Sensitive
            description: "Où en est la commande: \"paid\" or 'open' # not a comment\nA second line, with ${HOME} and a \\."
            expression: {dialects: [{dialect: SNOWFLAKE, expression: "status::STRING"}, {dialect: ANSI_SQL, expression: status}]}
          - {name: buyer, expression: {dialects: [{dialect: ANSI_SQL, expression: CUSTOMER_ID}]}}
          - {name: half_id, expression: {dialects: [{dialect: ANSI_SQL, expression: id / 2}]}}
          - {name: net, expression: {dialects: [{dialect: ANSI_SQL, expression: amount - 1}]}}
          - {name: ordered_on, dimension: {is_time: true}, expression: {dialects: [{dialect: ANSI_SQL, expression: ordered_on}]}}
        metrics:
          - {name: mean_net, expression: {dialects: [{dialect: ANSI_SQL, expression: "SUM(net) / COUNT(*) + MIN(source.id)"}]}}
      - name: customers
        source: public.customers
        primary_key: [id]
        fields:
          - {name: region, expression: {dialects: [{dialect: ANSI_SQL, expression: region}]}}
      - {name: ghosts, source: public.ghosts}
      - {name: recent, source: "SELECT * FROM orders LIMIT 2"}
    relationships:
      - {name: placed_by, from: orders, to: customers, from_columns: [buyer], to_columns: [id]}
    metrics:
      - {name: revenue, expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(orders.amount)}]}}
      - {name: doubled_net, expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(orders.net * 2)}]}}
      - {name: per_buyer, expression: {dialects: [{dialect: ANSI_SQL, expression: COUNT(orders.id) / COUNT(DISTINCT buyer)}]}}
      - {name: regions, expression: {dialects: [{dialect: ANSI_SQL, expression: COUNT(DISTINCT customers.region)}]}}

      - {name: per_customer, expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(orders.amount) / COUNT(customers.id)}]}}
      - {name: per_row, expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(orders.amount) / COUNT(*)}]}}
      - {name: in_tableau, expression: {dialects: [{dialect: TABLEAU, expression: "SUM([amount])"}]}}
      - {name: spread, expression: {dialects: [{dialect: ANSI_SQL, expression: STDDEV(orders.amount)}]}}
