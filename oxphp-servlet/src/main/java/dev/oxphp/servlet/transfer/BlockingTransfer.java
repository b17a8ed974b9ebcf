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
final class BlockingTransfer implements Responder, Loan.Lender {
  private final Reply reply;
  private final CompletableFuture<PhpResponse> answer = new CompletableFuture<>();

  /** What the loan asks of this thread while it waits for the answer: one errand at a time. */
  private final Queue<Runnable> errands = new ConcurrentLinkedQueue<>();

  private final Semaphore errandCount = new Semaphore(0);
  private volatile @Nullable Loan loan;

  BlockingTransfer(Reply reply) {
    this.reply = reply;
  }

  void run(Upload upload, Loan loan, BiConsumer<PhpRequest, Responder> engine) throws IOException {
    loan.runErrandsOn(this::post, true);
    this.loan = loan;
    try {
      submit(upload, engine);
      while (!answer.isDone()) {
        errandCount.acquireUninterruptibly();
        errands.remove().run();
      }
      send(answer.join());
    } finally {
      loan.end();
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

  private void post(Runnable errand) {
    errands.add(errand);
    errandCount.release();
  }

  @Override
  public @Nullable Loan loan() {
    return loan;
  }

  @Override
  public void respond(PhpResponse response) {
    Objects.requireNonNull(loan)
        .beforeSending(response, () -> post(() -> answer.complete(response)));
  }

  @Override
  public void abort() {
    reply.dropStalledClient();
  }

  void send(PhpResponse response) throws IOException {
    try (ResponseBody body = response.body()) {
      ResponseHead head = reply.headOf(response);
      if (reply.begin(head)) {
        write(new Pieces(body, head.contentLength()));
      }
    }
  }

  private void write(Pieces pieces) throws IOException {
    if (usesWriter()) {
      writeAsText(pieces);
      return;
    }
    ServletOutputStream output = reply.response().getOutputStream();
    for (byte[] piece; (piece = next(pieces)) != null; ) {
      output.write(piece);
    }
  }

  /**
   * A response has a stream or a writer. Whoever includes a fragment most likely wants the writer.
   */
  private boolean usesWriter() throws IOException {
    boolean included = reply.dispatch() == DispatcherType.INCLUDE;
    try {
      if (included) {
        reply.response().getWriter();
      } else {
        reply.response().getOutputStream();
      }
      return included;
    } catch (IllegalStateException otherIsTaken) {
      return !included;
    }
  }

  /** Decodes in the writer's own charset, so that the writer gives the same bytes back. */
  private void writeAsText(Pieces pieces) throws IOException {
    Writer writer = reply.response().getWriter();
    CharsetDecoder decoder =
        Charset.forName(reply.response().getCharacterEncoding())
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
      reply.flush();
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
