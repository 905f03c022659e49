"""Prints what psycopg 3 sees."""

from operator import attrgetter

import psycopg
from psycopg.types import TypeInfo
from report import ARGUMENTS, BY_REGION, COLUMNS, TABLES, ask, cancel, fail, page, question, show

sqlstate = attrgetter("sqlstate")
connection = psycopg.connect()
cursor = connection.cursor()

ask(cursor, TABLES)
ask(cursor, COLUMNS)
print(TypeInfo.fetch(connection, "uuid"), TypeInfo.fetch(connection, "hstore"))

for binary in False, True:
    ask(cursor, question("%b" if binary else "%t"), ARGUMENTS, prepare=True, binary=binary)
    ask(cursor, "select sum(revenue) from orders where status = any(%s) and priority = any(%s)", (["open"], [1, 2]), binary=binary)
    with connection.cursor("days", binary=binary) as days:
        page(days)

with connection.pipeline():
    answers = [connection.execute("select sum(revenue) from orders where priority = %s", [n]) for n in range(1, 4)]
show("pipeline", [answer.fetchone() for answer in answers])

with cursor.copy(f"copy ({BY_REGION}) to stdout (format binary)") as copy:
    copy.set_types(["text", "numeric"])
    show("copy", copy.rows())

cancel(cursor, connection.cancel_safe, sqlstate)
fail(cursor, BY_REGION, sqlstate)
connection.rollback()
ask(cursor, BY_REGION)
