"""Prints what psqlODBC sees. The arguments are the driver's path and more of the connection string."""

import os
import sys

import pyodbc
from report import ARGUMENTS, BY_REGION, ask, cancel, fail, page, question, show


def sqlstate(error):
    return error.args[0]


connection = pyodbc.connect(
    "Driver={0};Server={PGHOST};Port={PGPORT};Database={PGDATABASE};UID={PGUSER};PWD={PGPASSWORD};"
    "SSLmode={PGSSLMODE};BoolsAsChar=0;{1}".format(*sys.argv[1:], **os.environ)
)
cursor = connection.cursor()
show("server", [map(connection.getinfo, [pyodbc.SQL_DBMS_NAME, pyodbc.SQL_DATABASE_NAME, pyodbc.SQL_MAX_COLUMN_NAME_LEN])])

show("tables", cursor.tables())
show("schemas", cursor.tables(catalog="", schema="%", table=""))
# The driver adds columns of its own to ODBC's 18, among them the table's OID.
show("columns", [row[:18] for row in cursor.columns(schema="public", table="orders")])
show("primary keys", cursor.primaryKeys("orders", schema="public"))
show("imported keys", cursor.foreignKeys(foreignTable="orders", foreignSchema="public"))
show("exported keys", cursor.foreignKeys(table="orders", schema="public"))
show("statistics", cursor.statistics("orders", schema="public"))
show("row identifier", cursor.rowIdColumns("orders", schema="public"))
show("row version", cursor.rowVerColumns("orders", schema="public"))
show("procedures", cursor.procedures(schema="public"))
show("types", cursor.getTypeInfo())

for _ in range(2):
    ask(cursor, question("?"), ARGUMENTS)
ask(cursor, "select {fn year(order_date)} as y, sum(revenue) from orders where order_date > {d '2024-02-01'} group by 1")
page(cursor)

# The driver rolls back to a savepoint of its own, so the transaction goes on.
fail(cursor, "select missing from orders", sqlstate)
ask(cursor, BY_REGION)
connection.commit()

cancel(cursor, cursor.cancel, sqlstate)
ask(cursor, BY_REGION)
connection.close()
