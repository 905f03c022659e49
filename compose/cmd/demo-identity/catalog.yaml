models:
  orders: {source: sales, table: orders, columns: {amount: "numeric(9,2)"}}
views:
  orders:
    model: orders
    metrics:
      revenue: {expr: sum(orders.amount)}
