package dev.oxphp.it.beans;

import dev.oxphp.servlet.PhpCallable;
import dev.oxphp.servlet.PhpClient;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.transaction.Transactional;
import jakarta.transaction.UserTransaction;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** Java's side of what PHP does with a database. */
@Named("journal")
@ApplicationScoped
@PhpCallable
public class Journal {
  @PhpClient("script")
  public interface Script {
    String run(String code);
  }

  @Inject Script script;

  public void run(String source, String sql) throws NamingException, SQLException {
    DataSource database = InitialContext.doLookup("java:/jdbc/" + source);
    try (Connection connection = database.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The first value of a query. */
  public String read(String source, String sql) throws NamingException, SQLException {
    DataSource database = InitialContext.doLookup("java:/jdbc/" + source);
    try (Connection connection = database.getConnection();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      row.next();
      return row.getString(1);
    }
  }

  public String callPhp(String code) {
    return script.run(code);
  }

  @Transactional
  public String callPhpInTransaction(String code) {
    return script.run(code);
  }

  @Transactional(Transactional.TxType.NOT_SUPPORTED)
  public String callPhpOutsideTransaction(String code) {
    return script.run(code);
  }

  @Transactional
  public void refuse() {
    throw new IllegalStateException("refused");
  }

  /** For the transactions that this thread begins; 0 is the container's default. */
  public void setTimeout(int seconds) throws Exception {
    transaction().setTransactionTimeout(seconds);
  }

  /** Neither commits nor rolls back. */
  public void beginAndRun(String source, String... statements) throws Exception {
    transaction().begin();
    for (String sql : statements) {
      run(source, sql);
    }
  }

  public void endTransaction(boolean commits) throws Exception {
    if (commits) {
      transaction().commit();
    } else {
      transaction().rollback();
    }
  }

  private static UserTransaction transaction() throws NamingException {
    return InitialContext.doLookup("java:comp/UserTransaction");
  }
}
