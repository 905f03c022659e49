models:
  orders:
    source: sales
    table: raw.orders
    key: [id]
    columns:
      id: bigint
      customer: integer
      day: date
      placed_at: timestamptz
      packed_at: timestamp
      status: text
      priority: integer
      gift: boolean
      batch: uuid
      price: numeric(15,2)
  customers:
    source: crm
    table: raw.customers
    key: [id]
    columns: {id: integer, name: text, region: text}
  stuck:
    source: sales
    table: raw.stuck
    key: [id]
    columns: {id: integer}

relationships:
  - {from: orders.customer, to: customers.id}

views:
  orders:
    description: Orders, by who placed them and when.
    model: orders
    time: order_date
    dimensions:
      order_date: {expr: orders.day}
      placed_at: {expr: orders.placed_at, filter: open}
      packed_at: {expr: orders.packed_at, filter: open}
      status: {expr: orders.status, allowed_values: [open, paid, sent]}
      priority: {expr: orders.priority, filter: open}
      gift: {expr: orders.gift, filter: open}
      batch: {expr: orders.batch, filter: open}
      customer_name: {expr: customers.name, filter: open}
      region: {expr: customers.region, filter: open, description: Where the customer lives.}
    metrics:
      revenue: {expr: sum(orders.price), description: The total price.}
      order_count: {expr: count(*)}
      customers: {expr: count(distinct orders.customer)}
      average_price: {expr: avg(orders.price)}

  # The tests lock this view's table, so that a question about it runs until it is cancelled.
  stuck:
    model: stuck
    dimensions:
      id: {expr: stuck.id}
    metrics:
      total: {expr: count(*)}
