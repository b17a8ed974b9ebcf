package dev.oxphp.servlet.tracing;

import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.Scope;

/** Keeps a context current on this thread until it is closed, whatever happens in between. */
public final class Current implements AutoCloseable {
  private static final ContextKey<Object> OWNER = ContextKey.named("oxphp-scope");

  private final Context context;
  private final Scope scope;

  @SuppressWarnings("MustBeClosedChecker") // This object closes it.
  Current(Context context) {
    // A context that is current already would get a scope that restores nothing.
    this.context = context.with(OWNER, new Object());
    scope = this.context.makeCurrent();
  }

  /**
   * A scope closes only while its context is the current one. So after code that left a scope of
   * its own open, ours would stay on the thread for the next request.
   */
  @Override
  @SuppressWarnings("MustBeClosedChecker") // Closing the outer scope undoes it.
  public void close() {
    var unused = context.makeCurrent();
    scope.close();
  }
}
