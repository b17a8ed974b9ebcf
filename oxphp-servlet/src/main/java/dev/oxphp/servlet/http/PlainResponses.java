package dev.oxphp.servlet.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.ResponseBody;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The responses that need neither PHP nor a file's bytes. */
public final class PlainResponses {
  private PlainResponses() {}

  public static PhpResponse text(int status, String text, Header... more) {
    List<Header> headers = new ArrayList<>(List.of(more));
    headers.add(new Header("Content-Type", "text/plain; charset=UTF-8"));
    return new PhpResponse(status, headers, new Bytes((text + "\n").getBytes(UTF_8)));
  }

  public static PhpResponse empty(int status, List<Header> headers) {
    return new PhpResponse(status, headers, new Bytes(new byte[0]));
  }

  public static PhpResponse notFound() {
    return text(404, "Not Found");
  }

  private static final class Bytes implements ResponseBody {
    private final byte[] bytes;
    private boolean finished;

    Bytes(byte[] bytes) {
      this.bytes = bytes;
      this.finished = bytes.length == 0;
    }

    @Override
    public long length() {
      return bytes.length;
    }

    @Override
    public byte @Nullable [] poll() {
      boolean taken = finished;
      finished = true;
      return taken ? null : bytes;
    }

    @Override
    public boolean finished() {
      return finished;
    }

    @Override
    public void whenReady(Runnable action) {
      action.run();
    }

    @Override
    public void close() {}
  }
}
