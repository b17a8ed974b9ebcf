package dev.oxphp.servlet.transfer;

import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.Responder;
import dev.oxphp.engine.exchange.ResponseBody;
import dev.oxphp.servlet.http.ResponseHead;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletOutputStream;
import java.io.IOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Holds the container's thread from the first byte in to the last byte out. */
final class BlockingTransfer implements Responder, RequestHandle.Owner {
  private final ResponseSink sink;
  private final CompletableFuture<PhpResponse> answer = new CompletableFuture<>();

  /** What the handle asks of this thread while it waits for the answer: one task at a time. */
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();

  private final Semaphore taskCount = new Semaphore(0);
  private volatile @Nullable RequestHandle handle;

  BlockingTransfer(ResponseSink sink) {
    this.sink = sink;
  }

  void run(Upload upload, RequestHandle handle, BiConsumer<PhpRequest, Responder> engine)
      throws IOException {
    handle.runTasksOn(this::post, true);
    this.handle = handle;
    try {
      submit(upload, engine);
      while (!answer.isDone()) {
        taskCount.acquireUninterruptibly();
        tasks.remove().run();
      }
      send(answer.join());
    } finally {
      handle.end();
    }
  }

  private void submit(Upload upload, BiConsumer<PhpRequest, Responder> engine) {
    try (upload) {
      if (upload.open() != null) {
        while (upload.read()) {}
      }
      engine.accept(upload.finish(), this);
    } catch (BadBody bad) {
      respond(bad.response());
    }
  }

  private void post(Runnable task) {
    tasks.add(task);
    taskCount.release();
  }

  @Override
  public @Nullable RequestHandle handle() {
    return handle;
  }

  @Override
  public void respond(PhpResponse response) {
    Objects.requireNonNull(handle)
        .beforeSending(response, () -> post(() -> answer.complete(response)));
  }

  @Override
  public void abort() {
    sink.dropClient();
  }

  void send(PhpResponse response) throws IOException {
    try (ResponseBody body = response.body()) {
      ResponseHead head = sink.headOf(response);
      if (sink.begin(head)) {
        write(new Pieces(body, head.contentLength(), sink));
        sink.end(head);
      }
    } catch (ResponseBody.GivenUp e) {
      sink.cut();
      throw e; // Whoever dispatched here must know too.
    }
  }

  private void write(Pieces pieces) throws IOException {
    if (usesWriter()) {
      writeAsText(pieces);
      return;
    }
    ServletOutputStream output = sink.response().getOutputStream();
    for (byte[] piece; (piece = next(pieces)) != null; ) {
      output.write(piece);
    }
  }

  /**
   * A response has a stream or a writer. Whoever includes a fragment most likely wants the writer.
   */
  private boolean usesWriter() throws IOException {
    boolean included = sink.dispatch() == DispatcherType.INCLUDE;
    try {
      if (included) {
        sink.response().getWriter();
      } else {
        sink.response().getOutputStream();
      }
      return included;
    } catch (IllegalStateException otherIsTaken) {
      return !included;
    }
  }

  /** Decodes in the writer's own charset, so that the writer gives the same bytes back. */
  private void writeAsText(Pieces pieces) throws IOException {
    Writer writer = sink.response().getWriter();
    CharsetDecoder decoder =
        Charset.forName(sink.response().getCharacterEncoding())
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE);
    ByteBuffer rest = ByteBuffer.allocate(0);
    for (byte[] piece; (piece = next(pieces)) != null; ) {
      // A piece may end in the middle of a character.
      rest = ByteBuffer.allocate(rest.remaining() + piece.length).put(rest).put(piece).flip();
      CharBuffer text = CharBuffer.allocate(rest.remaining());
      decoder.decode(rest, text, false);
      writer.append(text.flip());
    }
  }

  /** Waits for the next piece, after flushing what a stream has written so far; null at the end. */
  private byte @Nullable [] next(Pieces pieces) throws IOException {
    if (pieces.streamed() && !pieces.full()) {
      sink.flush();
    }
    while (true) {
      byte[] piece = pieces.poll();
      if (piece != null || pieces.finished()) {
        return piece;
      }
      Semaphore ready = new Semaphore(0);
      pieces.whenReady(ready::release);
      ready.acquireUninterruptibly();
    }
  }
}
