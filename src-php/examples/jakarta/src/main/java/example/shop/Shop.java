package example.shop;

import dev.oxphp.servlet.PhpCallable;
import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.transaction.Transactional;
import java.security.Principal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;

/** Stock and orders, in the in-memory database that WildFly ships with. */
@Named
@ApplicationScoped
public class Shop {
  /** PHP gets a record as an array with these keys. */
  public record Line(String product, int count) {}

  @Resource(lookup = "java:jboss/datasources/ExampleDS")
  DataSource database;

  /** Always the user of the PHP request that is calling. */
  @Inject Principal caller;

  void createTables(@Observes Startup startup) throws SQLException {
    update("create table if not exists stock (product varchar primary key, amount int)");
    update("create table if not exists sold (customer varchar, product varchar, amount int)");
    update("merge into stock values ('ink', 5), ('paper', 5), ('pen', 1)");
  }

  @PhpCallable
  public List<Line> stock() throws SQLException {
    return query("select product, amount from stock order by product");
  }

  @PhpCallable
  public List<Line> purchases() throws SQLException {
    return query(
        "select product, sum(amount) from sold where customer = ? group by product order by product",
        caller.getName());
  }

  /** Sells the whole basket, or nothing. */
  @PhpCallable
  @Transactional(rollbackOn = Exception.class)
  public void order(Map<String, Integer> basket) throws SQLException, OutOfStockException {
    for (Map.Entry<String, Integer> line : basket.entrySet()) {
      String take = "update stock set amount = amount - ?1 where product = ?2 and amount >= ?1";
      if (update(take, line.getValue(), line.getKey()) == 0) {
        throw new OutOfStockException(line.getKey());
      }
      update("insert into sold values (?, ?, ?)", caller.getName(), line.getKey(), line.getValue());
    }
  }

  @PhpCallable
  @RolesAllowed("manager")
  public void restock() throws SQLException {
    update("update stock set amount = amount + 5");
  }

  private int update(String sql, Object... values) throws SQLException {
    try (Connection connection = database.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      return bind(statement, values).executeUpdate();
    }
  }

  private List<Line> query(String sql, Object... values) throws SQLException {
    try (Connection connection = database.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql);
        ResultSet rows = bind(statement, values).executeQuery()) {
      List<Line> lines = new ArrayList<>();
      while (rows.next()) {
        lines.add(new Line(rows.getString(1), rows.getInt(2)));
      }
      return lines;
    }
  }

  private static PreparedStatement bind(PreparedStatement statement, Object[] values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
