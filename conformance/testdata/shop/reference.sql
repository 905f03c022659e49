create view placed_shop as
select country, number as shop_no, shop.name as shop, tier, opened, area.name as area
from raw.shop left join raw.area on code = area_code;

create view sales as
select sold_at, booked_at, sold_on, (sold_at at time zone 'UTC')::date as utc_day, channel, label, state, clerk, gift, units as pack, buyer,
       score, product_id as sku, shop, tier, opened, area, coalesce(category, 'other') as category, size, price, organic,
       sold_on - opened as shop_age,
       amount::numeric as revenue,
       units::bigint as units,
       weight,
       row(true)::tally as sale_count,
       row(amount is not null)::tally as priced,
       row(buyer)::counted as buyers,
       row(case when organic then channel end)::counted as channels,
       row(amount, (amount is not null)::int)::fraction as avg_amount,
       row(amount)::peak as largest,
       row(sold_at)::latest as last_sale,
       row(label)::first_text as first_label,
       case when area = 'North' then amount end as north_revenue,
       row(shop is null and gift)::tally as unplaced,
       row(amount, units)::fraction as unit_price,
       row(amount, units)::fraction as strict_price,
       amount * 0.6 as cost,
       row(amount, amount * 0.6)::difference as margin
from raw.sale
left join placed_shop using (country, shop_no)
left join raw.product on product.id = product_id;

-- Both facts. A statement that names only one picks its rows by `fact`.
create view ledger as
select fact, day, country, shop, area, channel, reason, revenue, refunded,
       row(buyer)::counted as buyers,
       row(fact = 'refund')::tally as refund_count,
       row(revenue, refunded)::difference as net,
       row(refunded, revenue)::fraction as refund_rate
from (select 'sale' as fact, sold_on as day, country, shop_no, channel, null as reason, amount as revenue, buyer, null as refunded from raw.sale
      union all
      select 'refund', refunded_on, country, shop_no, null, reason, null, null, amount from raw.refund) facts
left join placed_shop using (country, shop_no)
where tier is distinct from 3;

create view products as select category, row(price, (price is not null)::int)::fraction as avg_price from raw.product;

create view edges as select * from raw.edge;
