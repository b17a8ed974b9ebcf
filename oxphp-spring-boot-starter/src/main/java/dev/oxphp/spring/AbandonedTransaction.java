package dev.oxphp.spring;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;

/**
 * A transaction that a bean has begun and not ended. Its manager would need the status object that
 * the bean has dropped, so this takes the manager's steps on what is bound to the thread.
 */
final class AbandonedTransaction {
  private AbandonedTransaction() {}

  /** Leaves the thread with no transaction, even if the database fails. */
  static void rollBack() throws SQLException {
    List<TransactionSynchronization> told = TransactionSynchronizationManager.getSynchronizations();
    TransactionSynchronizationUtils.triggerBeforeCompletion();
    Map<Object, Object> bound = new HashMap<>(TransactionSynchronizationManager.getResourceMap());
    bound.keySet().forEach(TransactionSynchronizationManager::unbindResourceIfPossible);
    TransactionSynchronizationManager.clear();
    try {
      if (SpringTransaction.HAS_JPA) {
        Jpa.rollBack(bound);
      }
      for (Object resource : bound.values()) {
        if (resource instanceof ConnectionHolder holder) {
          try (Connection connection = holder.getConnection()) {
            connection.rollback();
          }
        }
      }
    } finally {
      TransactionSynchronizationUtils.invokeAfterCompletion(
          told, TransactionSynchronization.STATUS_ROLLED_BACK);
    }
  }

  /** A class of its own, because only some applications have its types. */
  private static final class Jpa {
    /** Removes the connections that belong to entity managers. */
    static void rollBack(Map<Object, Object> bound) {
      for (Object key : List.copyOf(bound.keySet())) {
        if (bound.get(key) instanceof EntityManagerHolder holder) {
          if (key instanceof EntityManagerFactoryInfo factory) {
            bound.remove(factory.getDataSource());
          }
          try (var entities = holder.getEntityManager()) {
            if (entities.getTransaction().isActive()) {
              entities.getTransaction().rollback();
            }
          }
        }
      }
    }
  }
}
