-- A few hundred orders keep the recordings small.
delete from orders where o_orderkey > 1200;
delete from lineitem where l_orderkey > 1200;

insert into customer (c_custkey, c_name, c_nationkey, c_mktsegment) values
  (7000001, 'O''Brien \ "Söhne"; --', 7, null),
  (7000002, 'no nation', 99, 'BUILDING');
insert into orders (o_orderkey, o_custkey, o_orderstatus, o_totalprice, o_orderdate, o_orderpriority) values
  (9000001, 8000001, 'F', 1000.01, '1995-03-15', '1-URGENT'),
  (9000002, null,    'O', 2000.02, '1995-12-31', '2-HIGH'),
  (9000003, 7000001, 'F', 3000.03, '1996-02-29', '1-URGENT'),
  (9000004, 7000002, 'P', -400.04, '1995-01-01', '5-LOW'),
  (9000005, 7000001, 'F', null,    '1996-03-03', null);
