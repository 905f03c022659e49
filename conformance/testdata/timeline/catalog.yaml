models:
  event:
    source: sales
    table: event
    key: [id]
    columns: {id: integer, store_id: integer, buyer: integer, state: text, amount: "numeric(9,2)", day: date, stamp: timestamp, instant: timestamptz}
  store:
    source: crm
    table: store
    key: [id]
    columns: {id: integer, region: text}
  entry:
    source: parts
    table: entry
    key: [id]
    columns: {id: integer, story: text, day: date, state: text, amount: integer}

relationships:
  - {from: event.store_id, to: store.id}

views:
  by_day:
    model: event
    time: t
    dimensions:
      t: {expr: event.day}
      region: {expr: store.region, filter: open}
    metrics: &metrics
      revenue: {expr: sum(event.amount)}
      buyers: {expr: count(distinct event.buyer)}
      middle: {expr: percentile_cont(0.5) within group (order by event.amount)}
      top_tenth: {expr: "percentile_disc(0.1) within group (order by event.amount desc) filter (where store.region = 'north')"}
      running: {expr: revenue, cumulative: all}
      weekly_buyers: {expr: buyers, cumulative: 7 days}
      rolling_middle: {expr: middle, cumulative: 2 months}
      quarter_to_date: {expr: revenue, cumulative: quarter to date}
      prior: {expr: revenue, offset: 1 year}
      prior_running: {expr: running, offset: 1 year}
      closing: {expr: sum(event.amount), snapshot: last}
      opening: {expr: count(*), snapshot: first}
      prior_closing: {expr: closing, offset: 1 year}
      last_month: {expr: revenue, offset: 1 month}
      growth: {expr: revenue / last_month - 1, zero_denominator: yields_null}
      monthly: {expr: count(*), grains: [month, year]}
      twice_monthly: {expr: 2 * monthly}
  by_stamp:
    model: event
    time: t
    dimensions:
      t: {expr: event.stamp}
      region: {expr: store.region, filter: open}
    metrics: *metrics
  by_instant:
    model: event
    time: t
    dimensions:
      t: {expr: event.instant}
      region: {expr: store.region, filter: open}
    metrics: *metrics

  entries:
    model: entry
    time: day
    where: entry.story <> 'balance'
    dimensions:
      day: {expr: entry.day}
      story: {expr: entry.story, filter: open}
    metrics:
      total: {expr: sum(entry.amount)}
      prior_month: {expr: total, offset: 1 month}
      last_7_days: {expr: total, cumulative: 7 days}
      paid_so_far: {expr: "sum(entry.amount) filter (where entry.state = 'paid')", cumulative: all}
  balances:
    model: entry
    time: day
    where: entry.story = 'balance'
    dimensions:
      day: {expr: entry.day}
    metrics:
      balance: {expr: sum(entry.amount), snapshot: last}
