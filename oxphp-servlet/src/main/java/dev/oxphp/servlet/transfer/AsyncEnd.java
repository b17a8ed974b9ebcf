package dev.oxphp.servlet.transfer;

import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;

/** Hears of the two ways in which the container ends an asynchronous request. */
final class AsyncEnd implements AsyncListener {
  private final Runnable onFailure;
  private final Runnable onCompletion;

  /**
   * WildFly takes every listener class for a component, and warns if it has no such constructor.
   */
  @SuppressWarnings("unused")
  public AsyncEnd() {
    this(() -> {}, () -> {});
  }

  AsyncEnd(Runnable onFailure, Runnable onCompletion) {
    this.onFailure = onFailure;
    this.onCompletion = onCompletion;
  }

  @Override
  public void onError(AsyncEvent event) {
    onFailure.run();
  }

  @Override
  public void onTimeout(AsyncEvent event) {
    onFailure.run();
  }

  @Override
  public void onComplete(AsyncEvent event) {
    onCompletion.run();
  }

  @Override
  public void onStartAsync(AsyncEvent event) {}
}
