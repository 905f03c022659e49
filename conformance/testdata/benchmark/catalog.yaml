models:
  lineitem:
    source: sales
    table: lineitem
    columns:
      l_partkey: bigint
      l_quantity: numeric(15,2)
      l_extendedprice: numeric(15,2)
      l_discount: numeric(15,2)
      l_tax: numeric(15,2)
      l_returnflag: text
      l_linestatus: text
      l_shipdate: date
  part:
    source: parts
    table: part
    key: [p_partkey]
    columns: {p_partkey: bigint, p_type: text}

relationships:
  - {from: lineitem.l_partkey, to: part.p_partkey}

views:
  lineitems:
    model: lineitem
    time: ship_date
    dimensions:
      ship_date: {expr: lineitem.l_shipdate}
      return_flag: {expr: lineitem.l_returnflag}
      line_status: {expr: lineitem.l_linestatus}
      discount_rate: {expr: lineitem.l_discount, filter: open}
      line_quantity: {expr: lineitem.l_quantity, filter: open}
    metrics:
      quantity: {expr: sum(lineitem.l_quantity)}
      base_price: {expr: sum(lineitem.l_extendedprice)}
      net_revenue: {expr: sum(lineitem.l_extendedprice * (1 - lineitem.l_discount))}
      charge: {expr: sum(lineitem.l_extendedprice * (1 - lineitem.l_discount) * (1 + lineitem.l_tax))}
      discounts: {expr: sum(lineitem.l_extendedprice * lineitem.l_discount)}
      avg_quantity: {expr: avg(lineitem.l_quantity)}
      avg_price: {expr: avg(lineitem.l_extendedprice)}
      avg_discount: {expr: avg(lineitem.l_discount)}
      promo_revenue:
        expr: sum(lineitem.l_extendedprice * (1 - lineitem.l_discount)) filter (where part.p_type like 'PROMO%')
      promo_share: {expr: promo_revenue / net_revenue, zero_denominator: fails}
