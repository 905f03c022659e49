alter table if exists orders add primary key (o_orderkey);
alter table if exists customer add primary key (c_custkey);
alter table if exists nation add primary key (n_nationkey);
alter table if exists region add primary key (r_regionkey);
alter table if exists part add primary key (p_partkey);
