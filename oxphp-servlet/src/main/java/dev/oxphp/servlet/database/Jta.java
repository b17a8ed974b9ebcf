package dev.oxphp.servlet.database;

import jakarta.transaction.RollbackException;
import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.UserTransaction;
import java.sql.SQLException;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** This thread's transaction. A class of its own, because only some servers have its types. */
final class Jta {
  private final UserTransaction transaction;

  Jta(Object userTransaction) {
    transaction = (UserTransaction) userTransaction;
  }

  /**
   * Through WildFly's manager, where there is one. Its UserTransaction would enlist every
   * connection that this thread has not closed, even one that the pool ended at a failed commit.
   */
  @SuppressWarnings("BanJNDI") // The name is a constant, and the container's own.
  void begin() throws Exception {
    TransactionManager manager;
    try {
      manager = InitialContext.doLookup("java:jboss/TransactionManager");
    } catch (NamingException none) {
      transaction.begin();
      return;
    }
    manager.begin();
  }

  /** Once it has timed out, a driver might run statements outside it. */
  void checkActive() throws SQLException {
    checkNotEnded();
    int status = status();
    if (status == Status.STATUS_MARKED_ROLLBACK) {
      throw new SQLException("The transaction has been marked rollback-only", "40000");
    }
    if (status != Status.STATUS_ACTIVE) {
      throw new SQLException(
          "The container has rolled the transaction back, as it does at its timeout", "40000");
    }
  }

  /** A transaction that has timed out is still the thread's. One that a bean has ended is not. */
  void checkNotEnded() throws SQLException {
    if (status() == Status.STATUS_NO_TRANSACTION) {
      throw new SQLException(
          "A bean's UserTransaction has committed or rolled back the transaction of"
              + " Transaction::run(); make that bean @Transactional instead",
          "2D000");
    }
  }

  private int status() throws SQLException {
    try {
      return transaction.getStatus();
    } catch (SystemException e) {
      throw new SQLException("The transaction's state is unknown: " + e, "25000", e);
    }
  }

  /** WildFly gives the database's refusal only as a suppressed exception, which PHP never sees. */
  void commit() throws Exception {
    try {
      transaction.commit();
    } catch (RollbackException e) {
      if (e.getCause() == null && e.getSuppressed().length > 0) {
        throw new SQLException(e.getMessage(), "40000", e.getSuppressed()[0]);
      }
      throw e;
    }
  }

  /** Leaves the thread with no transaction, whatever it had. */
  void rollBack() throws Exception {
    if (transaction.getStatus() != Status.STATUS_NO_TRANSACTION) {
      transaction.rollback();
    }
  }
}
