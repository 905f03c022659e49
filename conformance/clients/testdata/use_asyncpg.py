"""Prints what asyncpg sees. It reads only binary, and asks the catalog about each array type that it meets."""

import asyncio
import contextlib
import os
import ssl
import sys

import asyncpg
from report import ARGUMENTS, BY_DAY, BY_REGION, COLUMNS, STUCK, TABLES, await_stuck, question, show


async def use(connection):
    show("tables", await connection.fetch(TABLES))
    show("columns", await connection.fetch(COLUMNS))

    statement = await connection.prepare(question("${}"))
    show("shape", [statement.get_parameters(), statement.get_attributes()])
    show("prepared", await statement.fetch(*ARGUMENTS))
    arrays = "select sum(revenue) from orders where status = any($1) and priority = any($2) and order_date = any($3)"
    show("arrays", await connection.fetch(arrays, ["open", "paid"], [1, 2], [ARGUMENTS[0]]))

    async with connection.transaction(readonly=True):
        show("pages", [row async for row in connection.cursor(BY_DAY, prefetch=60)])
    sys.stdout.flush()
    await connection.copy_from_query(BY_REGION, output=sys.stdout.buffer, format="csv")

    stuck = asyncio.create_task(connection.fetch(STUCK))
    await asyncio.to_thread(await_stuck)
    stuck.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await stuck
    show("after the cancel", await connection.fetch(BY_REGION))


async def main():
    tls = ssl.create_default_context(cafile=os.environ["PGSSLROOTCERT"])
    # A pool resets a connection when it takes it back.
    async with asyncpg.create_pool(ssl=tls, min_size=1, max_size=1) as pool:
        async with pool.acquire() as connection:
            await use(connection)
        show("after the reset", await pool.fetch(BY_REGION))


asyncio.run(main())
