import java.math.BigDecimal;
import java.sql.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TypeInfo;

/** Prints what pgJDBC sees of the server that the PG variables name. */
public class Jdbc {
  public static void main(String[] args) throws Exception {
    try (Connection c = connect()) {
      describeServer(c);
      browse(c.getMetaData(), c.getCatalog());
      lookUpTypes(c);
      prepare(c);
      page(c);
      recover(c);
      ((PGConnection) c).getCopyAPI().copyOut("copy (" + BY_REGION + ") to stdout (format csv, header)", System.out);
      cancel(c);
    }
  }

  static final String BY_REGION = "select region, sum(revenue) from orders group by 1 order by 1";

  static Connection connect() throws SQLException {
    Map<String, String> env = System.getenv();
    Properties p = new Properties();
    for (String key : List.of("user", "password", "sslmode", "sslrootcert")) {
      p.setProperty(key, env.get("PG" + key.toUpperCase(Locale.ROOT)));
    }
    return DriverManager.getConnection(
        "jdbc:postgresql://%s:%s/%s".formatted(env.get("PGHOST"), env.get("PGPORT"), env.get("PGDATABASE")), p);
  }

  static void describeServer(Connection c) throws SQLException {
    DatabaseMetaData m = c.getMetaData();
    c.setReadOnly(true);
    c.setSchema("public");
    c.setClientInfo("ApplicationName", "report");
    line(m.getDatabaseProductName(), m.getDatabaseMajorVersion(), m.getUserName(), c.getCatalog(), c.getSchema());
    line(c.isValid(0), c.getTransactionIsolation(), m.getDefaultTransactionIsolation(), c.getClientInfo("ApplicationName"));
    line(m.getMaxColumnNameLength(), m.getMaxColumnsInIndex(), m.getSQLKeywords());
  }

  static void browse(DatabaseMetaData m, String catalog) throws SQLException {
    show("catalogs", m.getCatalogs(), row -> row.getString(1).equals(catalog));
    show("schemas", m.getSchemas());
    show("tables", m.getTables(null, null, "%", new String[] {"TABLE", "PARTITIONED TABLE", "FOREIGN TABLE", "VIEW", "MATERIALIZED VIEW"}));
    show("all in public", m.getTables(catalog, "public", null, null));
    show("columns", m.getColumns(catalog, "public", "%", "%"));
    show("primary keys", m.getPrimaryKeys(catalog, "public", "orders"));
    show("imported keys", m.getImportedKeys(catalog, "public", "orders"));
    show("exported keys", m.getExportedKeys(catalog, "public", "orders"));
    show("cross reference", m.getCrossReference(catalog, "public", "orders", catalog, "public", "stuck"));
    show("indexes", m.getIndexInfo(catalog, "public", "orders", false, true));
    show("row identifier", m.getBestRowIdentifier(catalog, "public", "orders", DatabaseMetaData.bestRowSession, true));
    show("table privileges", m.getTablePrivileges(catalog, "public", "orders"));
    show("column privileges", m.getColumnPrivileges(catalog, "public", "orders", "region"));
    show("procedures", m.getProcedures(catalog, "public", "%"));
    show("procedure columns", m.getProcedureColumns(catalog, "public", "%", "%"));
    show("functions", m.getFunctions(catalog, "public", "%"));
    show("function columns", m.getFunctionColumns(catalog, "public", "%", "%"));
    show("user types", m.getUDTs(catalog, "public", "%", null));
    show("client info", m.getClientInfoProperties());
    show("types", m.getTypeInfo(), row -> TYPES.contains(row.getString(1)));
  }

  static final List<String> TYPES =
      List.of("bool", "int2", "int4", "int8", "numeric", "float4", "float8", "text", "varchar", "uuid", "date", "timestamp", "timestamptz", "interval");

  /** These are types that the driver does not know by heart. */
  static void lookUpTypes(Connection c) throws SQLException {
    TypeInfo types = ((BaseConnection) c).getTypeInfo();
    line(types.getPGType("interval"), types.getPGType("pg_catalog.regclass"), types.getPGType("uuid[]"), types.getPGType("missing"));
    line(types.getPGType(2206), types.getSQLType("regproc"), types.getPGArrayElement(1187), types.getArrayDelimiter(1187));
  }

  /** The driver prepares a statement on the server at its fifth run, and reads binary from the sixth. */
  static void prepare(Connection c) throws SQLException {
    String question = """
        select placed_at, packed_at, gift, batch, min(order_date) as first, max(priority) as priority, max(region) as region,
               sum(revenue) as revenue, count(distinct customers) as customers, avg(average_price) as average
        from orders where order_date >= ? and placed_at < ? and status = any(?) and priority <= ? and region <> ? and gift = ?
        group by 1, 2, 3, 4 having sum(revenue) > ? order by 1, 2, 3, 4 limit ?""";
    try (PreparedStatement s = c.prepareStatement(question)) {
      for (int run = 1; run <= 7; run++) {
        s.setDate(1, java.sql.Date.valueOf("2024-0" + run + "-01"));
        s.setObject(2, OffsetDateTime.parse("2024-04-01T12:00+02:00"));
        s.setArray(3, c.createArrayOf("text", new String[] {"open", "paid"}));
        s.setInt(4, run);
        s.setString(5, "Côte d'Azur");
        s.setBoolean(6, run % 2 == 0);
        s.setBigDecimal(7, new BigDecimal("10.5"));
        s.setLong(8, 3);
        show("run " + run, s.executeQuery());
      }
      describe(s.getMetaData(), s.getParameterMetaData());
    }
  }

  static void describe(ResultSetMetaData columns, ParameterMetaData parameters) throws SQLException {
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      line(columns.getColumnLabel(i), columns.getColumnType(i), columns.getColumnTypeName(i), columns.getColumnClassName(i),
          columns.getPrecision(i), columns.getScale(i), columns.isAutoIncrement(i),
          "nullable: " + List.of("no", "yes", "unknown").get(columns.isNullable(i)));
    }
    for (int i = 1; i <= parameters.getParameterCount(); i++) {
      line(i, parameters.getParameterTypeName(i));
    }
  }

  /** Another statement runs while the first one's portal is suspended. */
  static void page(Connection c) throws SQLException {
    c.setAutoCommit(false);
    try (Statement paged = c.createStatement(); Statement capped = c.createStatement()) {
      paged.setFetchSize(7);
      capped.setMaxRows(2);
      ResultSet days = paged.executeQuery("select order_date, sum(revenue) from orders group by 1 order by 1");
      show("at most two", capped.executeQuery(BY_REGION));
      show("pages", days);
    }
    c.commit();
  }

  static void recover(Connection c) throws SQLException {
    Savepoint before = c.setSavepoint();
    attempt(c.createStatement(), "select missing from orders");
    attempt(c.createStatement(), BY_REGION);
    c.rollback(before);
    attempt(c.createStatement(), BY_REGION);
    c.setAutoCommit(true);
  }

  static void cancel(Connection c) throws Exception {
    Statement s = c.createStatement();
    CompletableFuture<Void> running = CompletableFuture.runAsync(() -> attempt(s, "select sum(total) from stuck"));
    System.in.read();
    s.cancel();
    running.get();
    attempt(s, BY_REGION);
  }

  static void attempt(Statement s, String sql) {
    try {
      show(sql, s.executeQuery(sql));
    } catch (SQLException e) {
      line("error", e.getSQLState());
    }
  }

  interface Filter {
    boolean keeps(ResultSet row) throws SQLException;
  }

  static void show(String title, ResultSet rows) throws SQLException {
    show(title, rows, row -> true);
  }

  static void show(String title, ResultSet rows, Filter filter) throws SQLException {
    line("# " + title);
    while (rows.next()) {
      if (filter.keeps(rows)) {
        Object[] values = new Object[rows.getMetaData().getColumnCount()];
        for (int i = 0; i < values.length; i++) {
          values[i] = rows.getObject(i + 1);
        }
        line(values);
      }
    }
  }

  static void line(Object... values) {
    System.out.println(String.join(" | ", Arrays.stream(values).map(String::valueOf).toList()));
  }
}
