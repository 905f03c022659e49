-- A metric over time has no stand-in here: each case says what it means over these rows.
create view events as select region, buyer, amount, day, stamp, instant from raw.event left join raw.store on store.id = store_id;
create view by_day as select day as t, region, buyer, amount from events;
create view by_stamp as select stamp as t, region, buyer, amount from events;
create view by_instant as select instant as t, region, buyer, amount from events;
