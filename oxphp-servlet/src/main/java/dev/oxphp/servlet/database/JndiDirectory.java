package dev.oxphp.servlet.database;

import java.sql.SQLException;
import java.util.function.BooleanSupplier;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** What a container has bound. */
@SuppressWarnings(
    "BanJNDI") // The names are from the deployment's settings, or the container's own.
final class JndiDirectory implements Directory {
  @Override
  public DataSource dataSource(String name) throws SQLException {
    Object bound;
    try {
      bound = InitialContext.doLookup(name);
    } catch (NamingException e) {
      throw new SQLException("JNDI has no DataSource \"" + name + "\": " + e, "08001", e);
    }
    if (!(bound instanceof DataSource dataSource)) {
      throw new SQLException("What JNDI has at \"" + name + "\" is not a DataSource", "08001");
    }
    return dataSource;
  }

  @Override
  public Object userTransaction() throws SQLException {
    try {
      return InitialContext.doLookup("java:comp/UserTransaction");
    } catch (NamingException e) {
      throw new SQLException("this server has no JTA (java:comp/UserTransaction)", "0A000");
    }
  }

  @Override
  public BooleanSupplier transactionDetector() {
    return CallersTransaction.detector();
  }
}
