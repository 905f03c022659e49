models:
  orders: {source: sales, table: orders, key: [id], columns: {id: integer, owner: text, customer: integer, amount: integer}}
  customers: {source: crm, table: customers, key: [id], columns: {id: integer, region: text}}
  stuck: {source: sales, table: stuck, columns: {amount: integer}}
  broken: {source: sales, table: broken, columns: {amount: integer}}
relationships:
  - {from: orders.customer, to: customers.id}
views:
  orders:
    model: orders
    dimensions:
      owner: {expr: orders.owner}
      region: {expr: customers.region}
    metrics:
      revenue: {expr: sum(orders.amount)}
      order_count: {expr: count(*)}
      margin: {expr: sum(orders.amount * 4242), audience: [finance]}
  payroll:
    model: orders
    audience: [finance]
    metrics: {total: {expr: sum(orders.amount)}}
  stuck: {model: stuck, metrics: {total: {expr: sum(stuck.amount)}}}
  broken: {model: broken, metrics: {total: {expr: sum(broken.amount)}}}
