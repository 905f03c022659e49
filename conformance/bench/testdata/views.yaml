
  # These continue the `views` of the suite's TPC-H catalog.
  lines:
    model: lineitem
    time: ship_date
    dimensions:
      ship_date: {expr: lineitem.l_shipdate}
      order_key: {expr: lineitem.l_orderkey}
      line_number: {expr: lineitem.l_linenumber}
      ship_mode: {expr: lineitem.l_shipmode}
    metrics:
      net_revenue: {expr: sum(lineitem.l_extendedprice * (1 - lineitem.l_discount))}

  trends:
    model: orders
    time: order_date
    dimensions:
      order_date: {expr: orders.o_orderdate}
      region: {expr: region.r_name, filter: open}
    metrics:
      revenue: {expr: sum(orders.o_totalprice)}
      customers: {expr: count(distinct orders.o_custkey)}
      median_order: {expr: percentile_cont(0.5) within group (order by orders.o_totalprice)}
      running_revenue: {expr: revenue, cumulative: all}
      month_to_date: {expr: revenue, cumulative: month to date}
      weekly_customers: {expr: customers, cumulative: 7 days}
      prior_month: {expr: revenue, offset: 1 month}
      closing_value: {expr: sum(orders.o_totalprice), snapshot: last}
