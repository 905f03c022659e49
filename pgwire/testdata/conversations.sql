# Each line is one request. Each paragraph is one session, held with the proxy and with PostgreSQL, by
# the simple and then by the extended protocol. The messages that come back must be the same.

# answers
select 1
select 1 as a, 'x' as b, null::int as c, true as d, 1.50 as e, date '1995-01-31' as f
values (1, 'a'), (2, null)
select n from generate_series(1, 3) n order by n
select n from generate_series(1, 3) n where n > 5
;
-- only a comment
select 1; select 2

# errors
select 1/0
selec 1
select 1; select 1/0; select 2
select 1; selec 2
select * from nowhere
select 2

# blocks
begin
begin
select 1
commit
commit
rollback
start transaction read only, isolation level read committed
end
begin read write
abort
commit and chain
begin isolation level read uncommitted
commit and chain
show transaction_isolation
rollback and chain
show transaction_isolation
rollback
show transaction_isolation

# a failed block
begin
select 1/0
select 1
selec 1
show timezone
savepoint a
commit
select 1

# savepoints
savepoint a
release a
rollback to a
begin
savepoint a
set application_name = 'one'
savepoint a
set application_name = 'two'
select 1/0
release a
rollback to a
show application_name
release a
rollback to a
show application_name
rollback to b
rollback to a
set application_name = 'three'
release a
commit
show application_name

# several statements share a transaction
set application_name = 'lost'; select 1/0
set application_name = 'kept'; commit; set application_name = 'lost'; select 1/0
set local application_name = 'brief'; show application_name
select 1; begin; select 2
rollback
select 1; savepoint a
select 1; discard all
begin; select 1/0; rollback
rollback; select 1

# settings
set application_name = 'Ünï'
set timezone = 'europe/amsterdam'
select timestamptz '2024-07-01 12:00+00' as at
set time zone -7
set time zone 5.5
set time zone interval '-08:30' hour to minute
set time zone 'nowhere'
set time zone default
set datestyle = iso
set datestyle to iso, mdy
show datestyle
set names 'utf-8'
set client_encoding = 'unicode'
set search_path = "$user", public, "Odd"
set schema 'public'
set statement_timeout = 120000
show statement_timeout
set statement_timeout = '1.5min'
select current_setting('statement_timeout')
set statement_timeout = 'soon'
set statement_timeout = -1
set statement_timeout = 1, 2
set extra_float_digits = 3
set jit = false
show jit
set jit = 'maybe'
set ssl_renegotiation_limit = 0
set server_version = '9'
set nonsense = 1
show nonsense
reset application_name
reset all
show max_identifier_length
show transaction isolation level
set session characteristics as transaction isolation level read uncommitted
show transaction_isolation
set session authorization default
reset role
set role none

# settings follow the transaction
set local application_name = 'outside'
set transaction read only
begin
set application_name = 'session'
set local application_name = 'local'
commit
begin
set local application_name = 'local'
set application_name from current
commit
begin
set timezone = 'Asia/Tokyo'
rollback
set client_min_messages = error
commit

# prepared statements
prepare add (int, bigint) as select $1 + $2 as total
execute add(1, 2)
execute add('3', 4)
execute add(1)
prepare add as select 1
prepare inferred as select n from generate_series(1, 5) n where n > $1 order by n
execute inferred(3)
deallocate add
execute add(1, 2)
deallocate add
prepare odd (nonsense) as select 1
deallocate all
execute inferred(3)

# cursors
declare c cursor for select 1
begin
declare c scroll cursor for select n from generate_series(1, 6) n order by n
fetch 0 c
fetch c
fetch 2 c
fetch 0 c
move 0 c
fetch prior c
fetch all c
fetch c
fetch backward 2 c
move backward all c
fetch last c
fetch absolute -2 c
fetch relative -3 c
fetch relative 0 c
fetch -5 c
move absolute 9 c
fetch backward all c
move 4 c
fetch absolute 0 c
fetch first c
declare c cursor for select 1
rollback
fetch c
close c

# cursors and the end of a transaction
begin
declare kept cursor with hold for select n from generate_series(1, 5) n order by n
declare brief binary cursor for select n from generate_series(1, 5) n order by n
fetch brief
savepoint a
declare inner_one cursor for select 1
fetch kept
rollback to a
fetch inner_one
rollback to a
commit
fetch kept
fetch brief
begin
declare lost cursor with hold for select 1
rollback
fetch lost
fetch kept
close all
fetch kept
declare forward_only no scroll cursor with hold for select n from generate_series(1, 5) n order by n
fetch 2 forward_only
fetch prior forward_only

# a pool's reset
set application_name = 'used'
prepare p as select 1
declare c cursor with hold for select 1
unlisten *
discard temp
discard plans
discard sequences
begin
discard all
rollback
discard all
execute p
fetch c

# copy
copy (values (1, e'tab\tback\\slash\nline'), (2, null), (3, ''), (4, 'a,"b"')) to stdout
copy (values (1, e'tab\tback\\slash\nline'), (2, null), (3, ''), (4, 'a,"b"')) to stdout csv header
copy (values (1, 'a|b'), (2, null)) to stdout (delimiter '|', null 'nil', header, encoding 'utf8')
copy (values (1, 'it''s \'), (2, null)) to stdout (format csv, quote '''', escape '\', force_quote (column1))
copy (values (1, 'a'), (2, null)) to stdout (format csv, force_quote *, header false)
copy (select '\.' as "a,b") to stdout (format csv, header 1)
copy (values (1, 'a', 1.25), (2, null, 2.75)) to stdout (format binary)
copy (select 1 where false) to stdout binary
copy (select 1 as a where false) to stdout csv header
copy (select 1/0) to stdout
copy (select 1) to stdout (format xml)
copy (select 1) to stdout (delimiter 'ab')
copy (select 1) to stdout (delimiter 'a')
copy (select 1) to stdout (quote '"')
copy (select 1) to stdout (format csv, format csv)
copy (select 1) to stdout (format csv, force_quote (nope))
