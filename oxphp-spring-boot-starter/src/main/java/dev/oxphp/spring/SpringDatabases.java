package dev.oxphp.spring;

import dev.oxphp.servlet.database.Directory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** DataSources by the names of their beans, and the transaction of Spring's manager. */
record SpringDatabases(BeanFactory beans) implements Directory {
  private static final boolean HAS_SPRING_JDBC =
      ClassUtils.isPresent(
          "org.springframework.jdbc.datasource.DataSourceUtils",
          SpringDatabases.class.getClassLoader());

  @Override
  public DataSource dataSource(String name) throws SQLException {
    try {
      return beans.getBean(name, DataSource.class);
    } catch (BeansException e) {
      throw new SQLException(
          "Spring has no DataSource \"" + name + "\": " + e.getMessage(), "08001", e);
    }
  }

  @Override
  public Connection connect(DataSource pool) throws SQLException {
    return HAS_SPRING_JDBC ? SpringTransaction.connect(pool) : pool.getConnection();
  }

  @Override
  public BooleanSupplier transactionDetector() {
    return () -> HAS_SPRING_JDBC && TransactionSynchronizationManager.isActualTransactionActive();
  }

  @Override
  public void rollBackAbandoned() throws SQLException {
    AbandonedTransaction.rollBack();
  }

  @Override
  public Object userTransaction() throws SQLException {
    if (!HAS_SPRING_JDBC) {
      throw new SQLException(
          "this application has no transaction manager: add spring-boot-starter-jdbc", "0A000");
    }
    return SpringTransaction.of(beans);
  }
}
