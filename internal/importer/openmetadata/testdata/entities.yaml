tables:
  - id: a
    name: customers
    fullyQualifiedName: '"db.example".shop.public.customers'
    columns: [{name: id, dataType: INT, constraint: PRIMARY_KEY}, {name: region, dataType: TEXT}]
    tableConstraints:
      - {constraintType: FOREIGN_KEY, columns: [id], referredColumns: ['"db.example".shop.public.orders.customer_id'], relationshipType: ONE_TO_MANY}
  - {id: b, name: ghosts, fullyQualifiedName: '"db.example".shop.public.ghosts', columns: []}
  - id: c
    name: orders
    fullyQualifiedName: '"db.example".shop.public.orders'
    columns:
      - name: status
        dataType: TEXT
        description: "Où en est la commande: \"paid\" or 'open' # not a comment\nA second line, with ${HOME} and a \\."
        tags:
          - {tagFQN: PII.Sensitive, source: Classification, labelType: Automated, state: Suggested}
          - {tagFQN: Sales.status, source: Glossary, labelType: Manual, state: Confirmed}
    tableConstraints:
      - {constraintType: PRIMARY_KEY, columns: [id]}
      - {constraintType: FOREIGN_KEY, columns: [customer_id], referredColumns: ['"db.example".shop.public.customers.id']}
  - {id: d, name: orders, fullyQualifiedName: staging.shop.public.orders, columns: []}
metrics:
  - id: e
    name: revenue
    granularity: DAY
    metricExpression: {language: SQL, code: SUM(orders.amount)}
    tags: [{tagFQN: Tier.Tier1, source: Classification, labelType: Manual, state: Confirmed}]
  - {id: f, name: script, metricExpression: {language: Python, code: sum(orders.amount)}}
  - {id: g, name: prose}
glossaryTerms:
  - id: h
    name: status
    displayName: Order status
    fullyQualifiedName: Sales.status
    description: "How far an order has come: open, then paid."
    glossary: {}
