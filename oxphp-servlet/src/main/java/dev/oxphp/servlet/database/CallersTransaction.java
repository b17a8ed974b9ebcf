package dev.oxphp.servlet.database;

import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.function.BooleanSupplier;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Tells whether the thread that asks is inside a JTA transaction. */
final class CallersTransaction {
  private CallersTransaction() {}

  /** Call this on a thread of the deployment. Any thread may use the result. */
  @SuppressWarnings("BanJNDI") // The name is a constant, and the container's own.
  static BooleanSupplier detector() {
    try {
      return new Registry(InitialContext.doLookup("java:comp/TransactionSynchronizationRegistry"));
    } catch (NamingException none) {
      return () -> false;
    }
  }

  /** A class of its own, because only some servers have its types. */
  private static final class Registry implements BooleanSupplier {
    private final TransactionSynchronizationRegistry registry;

    Registry(Object registry) {
      this.registry = (TransactionSynchronizationRegistry) registry;
    }

    /** One that has committed is still the thread's while its observers run. */
    @Override
    public boolean getAsBoolean() {
      int status = registry.getTransactionStatus();
      return status != Status.STATUS_NO_TRANSACTION && status != Status.STATUS_COMMITTED;
    }
  }
}
