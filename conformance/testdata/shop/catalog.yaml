models:
  sale:
    source: sales
    table: sale
    key: [id]
    columns:
      id: integer
      country: text
      shop_no: smallint
      product_id: uuid
      buyer: bigint
      sold_at: timestamptz
      booked_at: timestamp
      sold_on: date
      channel: text
      label: varchar
      state: text
      clerk: text
      gift: boolean
      units: smallint
      amount: numeric(12,2)
      weight: double precision
      score: real
  shop:
    source: crm
    table: shop
    key: [country, number]
    columns: {country: text, number: integer, name: text, tier: smallint, opened: date, area_code: text}
  product:
    source: parts
    table: product
    key: [id]
    columns: {id: uuid, name: text, category: text, size: integer, price: "numeric(5,2)", organic: boolean}
  # Reached through another source, and keyed by a text that the sources compare without its case.
  area:
    source: sales
    table: area
    key: [code]
    columns: {code: text, name: text}
  refund:
    source: parts
    table: refund
    key: [id]
    columns: {id: bigint, country: text, shop_no: integer, refunded_on: date, reason: text, amount: "numeric(9,3)"}
  edge:
    source: sales
    table: edge
    key: [id]
    columns:
      id: integer
      b: boolean
      i2: smallint
      i4: integer
      i8: bigint
      n: numeric(12,3)
      r: real
      f: double precision
      odd: double precision
      s: text
      p: text
      u: uuid
      d: date
      ts: timestamp
      tz: timestamptz
      far: date

relationships:
  - {from: [sale.country, sale.shop_no], to: [shop.country, shop.number]}
  - {from: [refund.country, refund.shop_no], to: [shop.country, shop.number]}
  - {from: sale.product_id, to: product.id}
  - {from: shop.area_code, to: area.code}

views:
  sales:
    model: sale
    time: sold_at
    dimensions:
      sold_at: {expr: sale.sold_at}
      booked_at: {expr: sale.booked_at, filter: open}
      sold_on: {expr: sale.sold_on, filter: open}
      utc_day: {expr: "sale.sold_at::date", filter: open}
      channel: {expr: sale.channel, filter: open}
      label: {expr: sale.label, filter: open}
      state: {expr: sale.state, allowed_values: [paid, open, void]}
      clerk: {expr: sale.clerk}
      gift: {expr: sale.gift, filter: open}
      pack: {expr: sale.units, filter: open}
      buyer: {expr: sale.buyer, filter: open}
      score: {expr: sale.score, filter: open}
      sku: {expr: sale.product_id, filter: open}
      shop: {expr: shop.name, filter: open}
      tier: {expr: shop.tier, allowed_values: [1, 2, 3]}
      opened: {expr: shop.opened, filter: open}
      area: {expr: area.name, filter: open}
      category: {expr: "coalesce(product.category, 'other')", filter: open}
      size: {expr: product.size, filter: open}
      price: {expr: product.price, filter: open}
      organic: {expr: product.organic, filter: open}
      shop_age: {expr: sale.sold_on - shop.opened, filter: open}
    metrics:
      revenue:
        expr: sum(sale.amount)
      units: {expr: sum(sale.units)}
      weight: {expr: sum(sale.weight)}
      sale_count: {expr: count(*)}
      priced: {expr: count(sale.amount)}
      buyers: {expr: count(distinct sale.buyer)}
      channels: {expr: count(distinct sale.channel) filter (where product.organic)}
      avg_amount: {expr: avg(sale.amount)}
      largest: {expr: max(sale.amount)}
      last_sale: {expr: max(sale.sold_at)}
      first_label: {expr: min(sale.label)}
      north_revenue: {expr: "sum(sale.amount) filter (where area.name = 'North')"}
      unplaced: {expr: "count(*) filter (where shop.name is null and sale.gift)"}
      unit_price: {expr: revenue / units, zero_denominator: yields_null}
      strict_price: {expr: revenue / units, zero_denominator: fails}
      cost: {expr: sum(sale.amount * 0.6), audience: [finance]}
      margin: {expr: revenue - cost}

  ledger:
    model: sale
    time: day
    where: shop.tier is distinct from 3
    dimensions:
      day: {expr: sale.sold_on, per_model: {refund: refund.refunded_on}}
      country: {expr: sale.country, per_model: {refund: refund.country}, filter: open}
      shop: {expr: shop.name, filter: open}
      area: {expr: area.name, filter: open}
      channel: {expr: sale.channel, filter: open}
      reason: {expr: refund.reason, filter: open}
    metrics:
      revenue: {expr: sum(sale.amount)}
      buyers: {expr: count(distinct sale.buyer)}
      refunded: {expr: sum(refund.amount)}
      refund_count: {expr: count(*), model: refund}
      net: {expr: revenue - refunded}
      refund_rate: {expr: refunded / revenue, zero_denominator: yields_null}

  products:
    model: product
    audience: [finance, buying]
    dimensions:
      category: {expr: product.category, filter: open}
    metrics:
      avg_price: {expr: avg(product.price)}

  # One row for each set of edge values, for the tests of functions.
  edges:
    model: edge
    dimensions:
      id: {expr: edge.id, filter: open}
      b: {expr: edge.b, filter: open}
      i2: {expr: edge.i2, filter: open}
      i4: {expr: edge.i4, filter: open}
      i8: {expr: edge.i8, filter: open}
      n: {expr: edge.n, filter: open}
      r: {expr: edge.r, filter: open}
      f: {expr: edge.f, filter: open}
      odd: {expr: edge.odd, filter: open}
      s: {expr: edge.s, filter: open}
      p: {expr: edge.p, filter: open}
      u: {expr: edge.u, filter: open}
      d: {expr: edge.d, filter: open}
      ts: {expr: edge.ts, filter: open}
      tz: {expr: edge.tz, filter: open}
      far: {expr: edge.far, filter: open}
