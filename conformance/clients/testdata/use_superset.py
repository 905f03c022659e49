"""Has Superset add the database, make a dataset and draw three charts, all through its REST API.

The arguments are the aggregates to pick for the average and for the distinct count.
"""

import contextlib
import json
import os
import secrets
import sys
from pathlib import Path

AVERAGE, DISTINCT = sys.argv[1:]


def start():
    """Returns a web client of a new Superset, whose files are in the home folder, and an administrator's headers."""
    config = Path.home() / "superset_config.py"
    config.write_text(f"SECRET_KEY = {secrets.token_hex()!r}\nWTF_CSRF_ENABLED = TALISMAN_ENABLED = False\n")
    os.environ["SUPERSET_CONFIG_PATH"] = str(config)

    from flask_migrate import upgrade
    from superset import appbuilder, security_manager
    from superset.app import create_app

    app, password = create_app(), secrets.token_hex()
    with app.app_context():
        upgrade()
        appbuilder.add_permissions(update_perms=True)
        security_manager.sync_role_definitions()
        security_manager.add_user("admin", "A", "Dmin", "admin@example.com", security_manager.find_role("Admin"), password)
    web = app.test_client()
    login = web.post("/api/v1/security/login", json={"username": "admin", "password": password, "provider": "db"})
    return web, {"Authorization": "Bearer " + login.json["access_token"]}


with contextlib.redirect_stdout(sys.stderr):
    WEB, HEADERS = start()


def call(path, body=None):
    response = WEB.open("/api/v1/" + path, method="POST" if body else "GET", json=body, headers=HEADERS)
    if response.status_code >= 300:
        sys.exit(f"{path}: {response.status_code} {response.text}")
    return response.json


def add_database():
    # The URI is limited to 1,024 characters, so a token goes in the secure extra.
    secrets_at_rest = {"connect_args": {"password": os.environ.pop("PGPASSWORD")}}
    database = {
        "database_name": "metrics",
        "sqlalchemy_uri": "postgresql://{PGUSER}@{PGHOST}:{PGPORT}/{PGDATABASE}".format(**os.environ),
        "masked_encrypted_extra": json.dumps(secrets_at_rest),
    }
    print(call("database/test_connection/", database))
    number = call("database/", database)["id"]
    print(sorted(call(f"database/{number}/schemas/")["result"]))
    print(call(f"database/{number}/tables/?q=(schema_name:public)")["result"])
    table = call(f"database/{number}/table_metadata/?schema=public&name=orders")
    print(table["comment"], table["primaryKey"], table["indexes"], *table["columns"], sep="\n")
    return number


def add_dataset(database):
    number = call("dataset/", {"database": database, "schema": "public", "table_name": "orders"})["id"]
    print(*[(c["column_name"], c["type"], c["is_dttm"]) for c in call(f"dataset/{number}")["result"]["columns"]], sep="\n")
    print(sorted(call(f"datasource/table/{number}/column/region/values/")["result"], key=str))
    return {"id": number, "type": "table"}


def metric(column, aggregate):
    return {"expressionType": "SIMPLE", "column": {"column_name": column}, "aggregate": aggregate, "label": column + " shown"}


REVENUE, PRICE, CUSTOMERS = metric("revenue", "SUM"), metric("average_price", AVERAGE), metric("customers", DISTINCT)


def draw(title, dataset, queries, in_order=False, **more):
    """A count is a bigint and its SUM a numeric, so numbers are printed as floats, as a chart takes them."""
    for result in call("chart/data", {"datasource": dataset, "queries": queries, **more})["result"]:
        data = json.loads(json.dumps(result["data"]), parse_int=float)
        if not data:
            sys.exit(f"{title} is empty: {result}")
        rows = [str(row) for row in (data.items() if isinstance(data, dict) else data)]
        print("# " + title, *(rows if in_order else sorted(rows)), sep="\n")


def time_series(dataset):
    """The two best regions, by month. The series limit makes Superset join the view to a top-N of itself."""
    month = {"columnType": "BASE_AXIS", "expressionType": "SQL", "sqlExpression": "order_date", "label": "order_date", "timeGrain": "P1M"}
    query = {
        "columns": [month, "region"],
        "metrics": [REVENUE, PRICE, CUSTOMERS],
        "filters": [{"col": "order_date", "op": "TEMPORAL_RANGE", "val": "2024-02-01 : 2024-08-01"}],
        "series_columns": ["region"],
        "series_limit": 2,
        "series_limit_metric": REVENUE,
    }
    draw("time series", dataset, [query])


def top_customers(dataset):
    """A table with a summary row, which is a query of its own."""
    total = {"metrics": [REVENUE, PRICE, CUSTOMERS], "filters": [{"col": "status", "op": "IN", "val": ["paid", "sent"]}]}
    top = {**total, "columns": ["customer_name"], "orderby": [[REVENUE, False]], "row_limit": 5}
    draw("top five", dataset, [top, total], in_order=True)


def pivot(dataset):
    """Superset adds up a pivot's totals itself, so they are right only for a metric that adds up."""
    form = {
        "viz_type": "pivot_table_v2",
        "groupbyRows": ["status"],
        "groupbyColumns": ["priority"],
        "metrics": [REVENUE],
        "rowTotals": True,
        "colTotals": True,
    }
    draw("pivot", dataset, [{"columns": ["status", "priority"], "metrics": [REVENUE]}], result_type="post_processed", form_data=form)


orders = add_dataset(add_database())
time_series(orders)
top_customers(orders)
pivot(orders)
