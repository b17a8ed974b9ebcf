package dev.oxphp.servlet.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;

/** Where an application's DataSources and its transaction are. A request's own thread asks. */
public interface Directory {
  static Directory ofJndi() {
    return new JndiDirectory();
  }

  /** Throws with SQLSTATE 08001 if there is none of this name, which the settings list. */
  DataSource dataSource(String name) throws SQLException;

  /**
   * A {@code UserTransaction}, whose type only some servers have. Throws with SQLSTATE 0A000 if
   * there is none.
   */
  Object userTransaction() throws SQLException;

  /** Inside this thread's transaction, the connection is one that takes part in it. */
  default Connection connect(DataSource pool) throws SQLException {
    return pool.getConnection();
  }

  /**
   * What tells any thread whether it has a transaction. Call this on a thread of the deployment.
   */
  BooleanSupplier transactionDetector();

  /** Rolls back the transaction that a bean has left on this thread. */
  default void rollBackAbandoned() throws Exception {
    new Jta(userTransaction()).rollBack();
  }
}
