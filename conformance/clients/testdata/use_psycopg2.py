"""Prints what psycopg 2 sees. It writes parameters into the statement's text."""

import sys
from operator import attrgetter

import psycopg2
from report import ARGUMENTS, BY_REGION, COLUMNS, TABLES, ask, cancel, fail, page, question

sqlstate = attrgetter("pgcode")
connection = psycopg2.connect("")
connection.set_session(readonly=True)
cursor = connection.cursor()

ask(cursor, TABLES)
ask(cursor, COLUMNS)
ask(cursor, question("%s"), ARGUMENTS)
ask(cursor, "select sum(revenue) from orders where status in %s and priority = any(%s)", (("open", "paid"), [1, 2]))
cursor.execute("prepare question as " + question("${}"))
ask(cursor, "execute question(%s, %s, %s, %s, %s, %s, %s)", ARGUMENTS)
with connection.cursor("days") as days:
    page(days)
cursor.copy_expert(f"copy ({BY_REGION}) to stdout (format csv, header)", sys.stdout)

cancel(cursor, connection.cancel, sqlstate)
fail(cursor, BY_REGION, sqlstate)
connection.reset()
ask(cursor, BY_REGION)
