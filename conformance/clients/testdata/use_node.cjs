// Prints what node-postgres sees of the server that the PG variables name.
const { once } = require('node:events')
const { readFileSync } = require('node:fs')
const { Client } = require('pg')
const Cursor = require('pg-cursor')

const byRegion = 'select region, sum(revenue) from orders group by 1 order by 1'
const question = `
  select placed_at, packed_at, gift, batch, min(order_date) as first, max(priority) as priority, max(region) as region,
         sum(revenue) as revenue, count(distinct customers) as customers, avg(average_price) as average
  from orders where order_date >= $1 and status = any($2) and priority <= $3 and region <> $4 and gift = $5
  group by 1, 2, 3, 4 order by 1, 2, 3, 4 limit $6`
const options = { ssl: { ca: readFileSync(process.env.PGSSLROOTCERT), host: process.env.PGHOST } }
const client = new Client(options)

const show = (rows) => rows.forEach((row) => console.log(JSON.stringify(row)))

async function ask(query) {
  const { fields, rows, command, rowCount } = await client.query(query)
  show([fields.map((field) => [field.name, field.dataTypeID]), ...rows, [command, rowCount]])
}

async function page() {
  const days = client.query(new Cursor('select order_date, sum(revenue) from orders where priority < $1 group by 1 order by 1', [5]))
  for (let rows; (rows = await days.read(60)).length > 0; ) show([rows.length, ...rows])
  await days.close()
}

// The test writes a line once the statement is waiting for the locked table.
async function cancel() {
  const stuck = client.query('select sum(total) from stuck').catch((error) => error.code)
  await once(process.stdin, 'data')
  new Client(options).cancel(client, client.activeQuery)
  console.log('error', await stuck)
}

async function main() {
  await client.connect()
  await ask("select tablename from pg_tables where schemaname = 'public' order by 1")
  await ask({
    text: 'select attname, format_type(atttypid, atttypmod) from pg_attribute where attrelid = $1::regclass and attnum > 0 order by attnum',
    values: ['orders'],
  })
  for (const gift of [true, false]) {
    await ask({ name: 'question', text: question, values: [new Date('2024-03-01'), ['open', 'paid'], 4, "Côte d'Azur", gift, 2] })
  }
  await page()
  await cancel()
  await ask(byRegion)
  await client.end()
  process.stdin.destroy()
}

main()
