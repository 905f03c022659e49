"""Prints what SQLAlchemy, 1.4 or 2, and pandas see. The argument names the driver."""

import sys

import pandas
import sqlalchemy as sa
from report import ARGUMENTS, BY_REGION, cancel, show

engine = sa.create_engine(f"postgresql+{sys.argv[1]}://", pool_pre_ping=True)
inspector = sa.inspect(engine)

print(inspector.default_schema_name, inspector.has_table("orders"), inspector.has_table("missing"))
for listing in "schema_names", "view_names", "sequence_names", "foreign_table_names", "enums":
    print(listing, getattr(inspector, "get_" + listing)())
print(sorted(inspector.get_table_names()), sorted(inspector.get_table_names("public")))
show("columns", [column.items() for column in inspector.get_columns("orders", "public")])
for detail in "table_comment", "pk_constraint", "foreign_keys", "indexes", "unique_constraints", "check_constraints":
    print(detail, getattr(inspector, "get_" + detail)("orders"))

orders = sa.Table("orders", sa.MetaData(), autoload_with=engine).c
by_day = (
    sa.select(orders.order_date, sa.func.sum(orders.revenue), sa.func.avg(orders.average_price))
    .where(orders.order_date >= ARGUMENTS[0], orders.status.in_(["open", "paid"]), orders.region.ilike("%o%"))
    .group_by(orders.order_date)
    .order_by(orders.order_date)
    .limit(100)
)
with engine.connect().execution_options(stream_results=True) as connection:
    for frame in pandas.read_sql(by_day, connection, chunksize=60):
        print(frame.dtypes.to_dict(), frame.to_csv())

with engine.connect() as connection:
    driver = connection.connection
    cancel(driver.cursor(), driver.cancel, lambda error: error.diag.sqlstate)
print(pandas.read_sql(BY_REGION, engine).to_csv())
