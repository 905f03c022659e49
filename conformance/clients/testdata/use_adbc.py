"""Prints what ADBC sees. It reads every answer by binary COPY."""

from operator import attrgetter

from adbc_driver_postgresql import StatementOptions, dbapi
from report import BY_DAY, BY_REGION, QUESTION, ask, cancel, show

connection = dbapi.connect("postgresql://")
cursor = connection.cursor()

print(connection.adbc_get_info()["vendor_name"], connection.adbc_get_table_types())
for catalog in connection.adbc_get_objects(catalog_filter=connection.adbc_current_catalog, db_schema_filter="public").read_all().to_pylist():
    for schema in catalog["catalog_db_schemas"]:
        for table in sorted(schema["db_schema_tables"], key=lambda table: table["table_name"]):
            print(table["table_name"], table["table_type"], table["table_constraints"])
            show("columns", sorted((c["ordinal_position"], c["column_name"], c["remarks"]) for c in table["table_columns"]))
print(connection.adbc_get_table_schema("orders"))

ask(cursor, QUESTION.format("'2024-03-01'", "'2024-04-02 09:00'", 4, "'Asia'", False, 10.5, 2))
# Version 0.11 can prepare a statement with parameters, but not read its rows.
print(cursor.adbc_prepare("select sum(revenue) from orders where priority = $1"))

cursor.adbc_statement.set_options(**{StatementOptions.BATCH_SIZE_HINT_BYTES.value: "2000"})
cursor.execute(BY_DAY)
for batch in cursor.fetch_record_batch():
    show("batch", [row.values() for row in batch.to_pylist()])

cancel(cursor, cursor.adbc_cancel, attrgetter("sqlstate"))
connection.rollback()
ask(cursor, BY_REGION)
cursor.close()
connection.close()
