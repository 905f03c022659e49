models:
  orders:
    source: sales
    table: public.orders
    columns: {column1: text, column2: integer}
  stuck:
    source: stuck
    table: public.orders
    columns: {column1: text, column2: integer}

views:
  orders:
    model: orders
    dimensions:
      region: {expr: orders.column1, filter: open}
    metrics:
      revenue: {expr: sum(orders.column2)}
  stuck:
    model: stuck
    dimensions:
      region: {expr: stuck.column1}
    metrics:
      revenue: {expr: sum(stuck.column2)}
