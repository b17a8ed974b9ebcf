package dev.oxphp.servlet.database;

import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds a bean that begins transactions to the rule for a stateless enterprise bean: a call leaves
 * its thread's transaction as it found it. A container does that only for its own requests.
 */
public final class BeanTransactions {
  private final Directory directory;
  private final BooleanSupplier threadHasOne;

  /** Call this on a thread of the deployment. */
  public BeanTransactions(Directory directory) {
    this.directory = directory;
    threadHasOne = directory.transactionDetector();
  }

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
        directory.rollBackAbandoned();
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
