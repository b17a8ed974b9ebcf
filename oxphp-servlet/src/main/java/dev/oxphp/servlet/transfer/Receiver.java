package dev.oxphp.servlet.transfer;

import dev.oxphp.engine.exchange.PhpRequest;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a body as it arrives, and submits the request once it is whole. */
final class Receiver implements ReadListener {
  private final ServletInputStream input;
  private final Upload upload;
  private final AsyncTransfer transfer;
  private final Consumer<PhpRequest> submit;
  private volatile boolean submitted;
  private volatile boolean failed;
  private volatile @Nullable Lingering successor;

  Receiver(
      ServletInputStream input,
      Upload upload,
      AsyncTransfer transfer,
      Consumer<PhpRequest> submit) {
    this.input = input;
    this.upload = upload;
    this.transfer = transfer;
    this.submit = submit;
  }

  /** A stream takes one listener in its life, so this one passes the calls on. */
  void handOverTo(Lingering next) {
    successor = next;
    if (failed) {
      next.finish();
    } else {
      next.onDataAvailable();
    }
  }

  @Override
  public void onDataAvailable() {
    Lingering next = successor;
    if (next != null) {
      next.onDataAvailable();
      return;
    }
    try {
      while (transfer.wantsBody() && input.isReady() && upload.read()) {}
    } catch (BadBody bad) {
      transfer.refuse(bad);
    }
  }

  @Override
  public void onAllDataRead() {
    Lingering next = successor;
    if (next != null) {
      next.onAllDataRead();
    } else if (transfer.wantsBody() && !submitted) {
      try {
        PhpRequest request = upload.finish();
        submitted = true;
        submit.accept(request);
      } catch (BadBody bad) {
        transfer.refuse(bad);
      }
    }
  }

  @Override
  public void onError(Throwable error) {
    failed = true;
    Lingering next = successor;
    if (next != null) {
      next.onError(error);
    } else if (submitted) {
      transfer.onError(error);
    } else {
      transfer.refuse(BadBody.unreadable(error));
    }
  }
}
