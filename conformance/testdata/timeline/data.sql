create table store (id integer, region text);
insert into store values (1, 'north'), (2, 'south'), (3, null);

-- Fourteen months with gaps, around New York's clock changes. Store 4 is an orphan.
create table event (id integer, store_id integer, buyer integer, state text, amount decimal(9,2), day date, stamp timestamp, instant timestamptz);
insert into event
select n, n % 4 + 1, n * n % 11, case when n % 5 = 0 then 'void' else 'paid' end, case when n % 17 > 0 then n * 1.25 end,
       moment::date, moment, moment::timestamptz
from (select n, case when n % 41 > 0 then timestamp '2023-11-20' + to_hours(n * n * 37 % 10100 // 6 * 6) end as moment from range(1, 241) t(n));

-- A few rows for each known trap.
create table entry (id integer, story text, day date, state text, amount integer);
insert into entry values
  (1, 'prior month', '2025-05-30', 'paid', 1), (2, 'prior month', '2025-05-31', 'paid', 10), (3, 'prior month', '2025-06-15', 'paid', 100),
  (4, 'window', '2025-03-03', 'paid', 1), (5, 'window', '2025-03-04', 'paid', 2), (6, 'window', '2025-03-10', 'paid', 4),
  (7, 'own filter', '2025-04-01', 'paid', 3), (8, 'own filter', '2025-04-01', 'void', 50), (9, 'own filter', '2025-04-02', 'paid', 4),
  (10, 'balance', '2025-01-15', 'paid', 5), (11, 'balance', '2025-01-31', 'paid', 8), (12, 'balance', '2025-02-28', 'paid', 6);
