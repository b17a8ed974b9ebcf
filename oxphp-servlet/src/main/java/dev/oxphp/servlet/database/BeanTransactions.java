package dev.oxphp.servlet.database;

import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds a bean with a {@code UserTransaction} to the rule for a stateless enterprise bean: a call
 * leaves its thread's transaction as it found it. A container does that only for its own requests.
 */
public final class BeanTransactions {
  private final Directory container = Directory.ofJndi();
  private final BooleanSupplier threadHasOne = container.transactionDetector();

  /** Call this on a thread of the deployment. */
  public BeanTransactions() {}

  /** For the request's thread. {@code databases} is null if the request has used none. */
  public byte[] call(String label, @Nullable RequestDatabases databases, Callable<byte[]> bean)
      throws Exception {
    Jta joined = databases == null ? null : databases.jta();
    if (joined != null) {
      // Or a @Transactional bean would begin and commit a transaction of its own.
      joined.checkNotEnded();
      byte[] answer = bean.call();
      joined.checkNotEnded();
      return answer;
    }
    byte[] answer;
    boolean leftOpen;
    try {
      answer = bean.call();
    } finally {
      leftOpen = threadHasOne.getAsBoolean();
      if (leftOpen) {
        new Jta(container.userTransaction()).rollBack();
      }
    }
    if (leftOpen) {
      throw new IllegalStateException(
          label
              + "() left a transaction open, which has been rolled back."
              + " For one that spans several calls, use Transaction::run()");
    }
    return answer;
  }
}
