package dev.oxphp.spring;

import dev.oxphp.engine.log.Log;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.UserTransaction;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * One {@code Transaction::run()} as a transaction of Spring's manager, on the request's thread.
 *
 * <p>The manager would return its connection to the pool at the commit, with whatever PHP has set
 * in the session. So we open what it works on, as Open Session in View does, and close that when
 * the transaction has ended and each PDO has put the session back as it was.
 */
final class SpringTransaction implements UserTransaction {
  private static final ThreadLocal<SpringTransaction> CURRENT = new ThreadLocal<>();
  static final boolean HAS_JPA =
      ClassUtils.isPresent(
          "org.springframework.orm.jpa.JpaTransactionManager",
          SpringTransaction.class.getClassLoader());

  /** What a manager looks for on its thread, and under which key. */
  private record Held(Object key, Object holder, AutoCloseable resource) {}

  private final PlatformTransactionManager manager;
  private final @Nullable DataSource dataSource;
  private final Callable<Held> opener;
  private @Nullable Held held;
  private @Nullable TransactionStatus status;
  private int users;

  private SpringTransaction(
      PlatformTransactionManager manager, @Nullable DataSource dataSource, Callable<Held> opener) {
    this.manager = manager;
    this.dataSource = dataSource;
    this.opener = opener;
  }

  /** Its type is not in the signature, so that the caller loads without Spring's JDBC. */
  static Object of(BeanFactory beans) throws SQLException {
    PlatformTransactionManager manager =
        beans.getBeanProvider(PlatformTransactionManager.class).getIfUnique();
    if (manager instanceof DataSourceTransactionManager jdbc) {
      DataSource pool = Objects.requireNonNull(jdbc.getDataSource());
      return new SpringTransaction(
          manager,
          pool,
          () -> {
            Connection connection = pool.getConnection();
            return new Held(pool, new ConnectionHolder(connection), connection);
          });
    }
    SpringTransaction ofJpa = HAS_JPA ? Jpa.of(manager) : null;
    if (ofJpa == null) {
      throw new SQLException(
          "it needs one transaction manager, or a primary one, for JDBC or JPA, and Spring has "
              + (manager == null ? "none or several" : "a " + manager.getClass().getName()),
          "0A000");
    }
    return ofJpa;
  }

  /** Inside this thread's transaction, its DataSource gives the transaction's connection. */
  static Connection connect(DataSource pool) throws SQLException {
    SpringTransaction current = CURRENT.get();
    return current != null && pool.equals(current.dataSource)
        ? current.share(DataSourceUtils.doGetConnection(pool))
        : pool.getConnection();
  }

  private Connection share(Connection connection) {
    users++;
    AtomicBoolean closed = new AtomicBoolean();
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("close")) {
            if (!closed.getAndSet(true)) {
              leave();
            }
            return null;
          }
          try {
            return method.invoke(connection, arguments);
          } catch (InvocationTargetException e) {
            throw e.getTargetException();
          }
        };
    return (Connection)
        Proxy.newProxyInstance(
            SpringTransaction.class.getClassLoader(), new Class<?>[] {Connection.class}, handler);
  }

  @Override
  public void begin() throws SystemException {
    Held opened;
    try {
      opened = opener.call();
    } catch (Exception e) {
      throw (SystemException)
          new SystemException("The database gave no connection: " + e.getMessage()).initCause(e);
    }
    held = opened;
    users = 1;
    try {
      TransactionSynchronizationManager.bindResource(opened.key(), opened.holder());
      status = manager.getTransaction(TransactionDefinition.withDefaults());
    } catch (RuntimeException | Error e) {
      end();
      throw e;
    }
    CURRENT.set(this);
  }

  @Override
  public void commit() {
    try {
      manager.commit(Objects.requireNonNull(status));
    } finally {
      end();
    }
  }

  @Override
  public void rollback() {
    try {
      manager.rollback(Objects.requireNonNull(status));
    } finally {
      end();
    }
  }

  private void end() {
    CURRENT.remove();
    status = null;
    TransactionSynchronizationManager.unbindResourceIfPossible(Objects.requireNonNull(held).key());
    leave();
  }

  private void leave() {
    if (--users == 0) {
      try {
        Objects.requireNonNull(held).resource().close();
      } catch (Exception e) {
        Log.warn("Can't close a transaction's connection", "error", e);
      }
    }
  }

  @Override
  public int getStatus() {
    if (status == null) {
      return Status.STATUS_NO_TRANSACTION;
    }
    return status.isRollbackOnly() ? Status.STATUS_MARKED_ROLLBACK : Status.STATUS_ACTIVE;
  }

  @Override
  public void setRollbackOnly() {
    Objects.requireNonNull(status).setRollbackOnly();
  }

  @Override
  public void setTransactionTimeout(int seconds) throws SystemException {
    throw new SystemException("The timeout is that of Spring's transaction manager");
  }

  /** A class of its own, because only some applications have its types. */
  private static final class Jpa {
    static @Nullable SpringTransaction of(@Nullable PlatformTransactionManager manager) {
      if (!(manager instanceof JpaTransactionManager jpa)) {
        return null;
      }
      EntityManagerFactory factory = Objects.requireNonNull(jpa.getEntityManagerFactory());
      return new SpringTransaction(
          jpa,
          jpa.getDataSource(),
          () -> {
            EntityManager entities = factory.createEntityManager(jpa.getJpaPropertyMap());
            return new Held(factory, new EntityManagerHolder(entities), entities);
          });
    }
  }
}
