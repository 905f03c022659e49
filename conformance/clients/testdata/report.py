"""What the Python clients' scripts share: their questions, and how they print what they see."""

import datetime
import decimal
import sys
import threading

BY_REGION = "select region, sum(revenue) as revenue from orders group by 1 order by 1"
BY_DAY = "select order_date, sum(revenue) as revenue from orders group by 1 order by 1"
STUCK = "select sum(total) from stuck"
TABLES = "select table_schema, table_name, table_type from information_schema.tables where table_schema = 'public' order by 2"
COLUMNS = """select column_name, data_type, is_nullable, numeric_precision, datetime_precision
from information_schema.columns where table_schema = 'public' and table_name = 'orders' order by ordinal_position"""

# It returns every type of column, and takes ARGUMENTS.
QUESTION = """select placed_at, packed_at, gift, batch, min(order_date) as first, max(priority) as priority, max(region) as region,
sum(revenue) as revenue, count(distinct customers) as customers, avg(average_price) as average
from orders where order_date >= {} and packed_at < {} and priority <= {} and region <> {} and gift = {}
group by 1, 2, 3, 4 having sum(revenue) > {} order by 1, 2, 3, 4 limit {}"""
ARGUMENTS = (datetime.date(2024, 3, 1), datetime.datetime(2024, 4, 2, 9), 4, "Côte d'Azur", False, decimal.Decimal("10.5"), 2)


def question(marker):
    """The marker is the client's placeholder, with {} for its number if it has one."""
    return QUESTION.format(*(marker.format(n + 1) for n in range(len(ARGUMENTS))))


def show(title, rows):
    print("#", title)
    for row in rows:
        print(*map(repr, row), sep=" | ")


def ask(cursor, sql, *arguments, **options):
    cursor.execute(sql, *arguments, **options)
    show(sql, [[column[:2] for column in cursor.description], *cursor.fetchall()])


def page(cursor):
    cursor.execute(BY_DAY)
    while rows := cursor.fetchmany(60):
        show("page", rows)


def fail(cursor, sql, sqlstate):
    """Runs a statement that must fail. sqlstate finds the code in the client's exception."""
    try:
        cursor.execute(sql)
        cursor.fetchall()
    except Exception as error:
        print("error", sqlstate(error))
    else:
        sys.exit(f"no error from: {sql}")


def await_stuck():
    """The test writes a line once a statement is waiting for the locked table."""
    sys.stdin.readline()


def cancel(cursor, interrupt, sqlstate):
    canceller = threading.Thread(target=lambda: (await_stuck(), interrupt()), daemon=True)
    canceller.start()
    fail(cursor, STUCK, sqlstate)
    canceller.join()
