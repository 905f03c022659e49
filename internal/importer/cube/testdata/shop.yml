cubes:
  - name: orders
    sql_table: public.orders
    joins:
      - {name: customers, relationship: many_to_one, sql: "{CUBE}.customer_id = {customers.id}"}
    dimensions:
      - {name: id, sql: id, type: number, primary_key: true}
      - name: status
        sql: status
        type: string
        description: "Où en est la commande: \"paid\" or 'open' # not a comment\nA second line, with ${HOME} and a \\."
    measures:
      - {name: revenue, sql: amount, type: sum}
  - name: customers
    sql: SELECT * FROM public.customers
    dimensions:
      - {name: id, sql: id, type: number, primary_key: true}
      - {name: region, sql: region, type: string}
  - {name: ghosts, sql_table: public.ghosts}
