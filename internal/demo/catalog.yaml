# TPC-H at scale 0.01, spread over three sources.
models:
  orders:
    source: sales
    table: orders
    key: [o_orderkey]
    columns:
      o_orderkey: bigint
      o_custkey: bigint
      o_orderstatus: text
      o_totalprice: numeric(15,2)
      o_orderdate: date
      o_orderpriority: text
  lineitem:
    source: sales
    table: lineitem
    key: [l_orderkey, l_linenumber]
    columns:
      l_orderkey: bigint
      l_linenumber: bigint
      l_partkey: bigint
      l_quantity: numeric(15,2)
      l_extendedprice: numeric(15,2)
      l_discount: numeric(15,2)
      l_shipdate: date
      l_shipmode: text
  customer:
    source: crm
    table: customer
    key: [c_custkey]
    columns: {c_custkey: bigint, c_nationkey: integer, c_mktsegment: text}
  nation:
    source: crm
    table: nation
    key: [n_nationkey]
    columns: {n_nationkey: integer, n_name: text, n_regionkey: integer}
  region:
    source: crm
    table: region
    key: [r_regionkey]
    columns: {r_regionkey: integer, r_name: text}
  part:
    source: parts
    table: part
    key: [p_partkey]
    columns: {p_partkey: bigint, p_brand: text, p_type: text}

relationships:
  - {from: lineitem.l_orderkey, to: orders.o_orderkey}
  - {from: lineitem.l_partkey, to: part.p_partkey}
  - {from: orders.o_custkey, to: customer.c_custkey}
  - {from: customer.c_nationkey, to: nation.n_nationkey}
  - {from: nation.n_regionkey, to: region.r_regionkey}

views:
  orders:
    description: Orders, by who placed them and when.
    model: orders
    time: order_date
    dimensions:
      order_date: {expr: orders.o_orderdate, description: The day the order was placed.}
      status: {expr: orders.o_orderstatus, allowed_values: [F, O, P], description: "Fulfilled, open, or partly fulfilled."}
      segment: {expr: customer.c_mktsegment, filter: open, description: The customer's market segment.}
      nation: {expr: nation.n_name, filter: open, description: The customer's nation.}
      region: {expr: region.r_name, filter: open, description: The customer's region.}
    metrics:
      revenue: {expr: sum(orders.o_totalprice), description: The total price of the orders.}
      order_count: {expr: count(*), description: The number of orders.}
      customers: {expr: count(distinct orders.o_custkey), description: The customers who placed an order.}
      avg_order_value: {expr: avg(orders.o_totalprice), description: The mean price of an order.}

  lineitems:
    description: Order lines, by product and customer.
    model: lineitem
    time: ship_date
    dimensions:
      ship_date: {expr: lineitem.l_shipdate, description: The day the line was shipped.}
      ship_mode:
        expr: lineitem.l_shipmode
        allowed_values: [AIR, FOB, MAIL, RAIL, REG AIR, SHIP, TRUCK]
        description: How the line was shipped.
      discount_rate: {expr: lineitem.l_discount, filter: open, description: The share of the price that was taken off.}
      line_quantity: {expr: lineitem.l_quantity, filter: open, description: The units on one line.}
      brand: {expr: part.p_brand, filter: open, description: The part's brand.}
      region: {expr: region.r_name, filter: open, description: The customer's region.}
    metrics:
      net_revenue:
        expr: sum(lineitem.l_extendedprice * (1 - lineitem.l_discount))
        description: The price after discounts and before tax.
      discounts:
        expr: sum(lineitem.l_extendedprice * lineitem.l_discount)
        description: The amount taken off the price.
        anchors:
          # The benchmark's reference answer to its query 6.
          - where: >-
              ship_date >= '1994-01-01' and ship_date < '1995-01-01'
              and discount_rate between 0.05 and 0.07 and line_quantity < 24
            value: "1193053.2253"
      promo_revenue:
        expr: sum(lineitem.l_extendedprice * (1 - lineitem.l_discount)) filter (where part.p_type like 'PROMO%')
        hidden: true
      promo_share:
        expr: promo_revenue / net_revenue
        zero_denominator: yields_null
        description: The share of net revenue that came from promoted parts.
