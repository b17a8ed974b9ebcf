package dev.oxphp.servlet.transfer;

import dev.oxphp.config.EarlyHints;
import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.log.Log;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Sends one request's 103 responses ahead of its final one, if its client can take them. */
record HintSender(EarlyHints setting, PhpRequest request, ResponseSink sink, RequestHandle handle)
    implements Consumer<List<Header>> {
  private static final Pattern PROXYS_HEADER =
      Pattern.compile("Forwarded|Via|X-Real-IP|X-Forwarded-.*", Pattern.CASE_INSENSITIVE);

  @Override
  public void accept(List<Header> hints) {
    if (isWelcome()) {
      var unused =
          handle
              .writeFirst(() -> sink.hint(hints))
              .exceptionally(
                  error -> {
                    Log.debug("A 103 was not sent", "request_id", request, "error", error);
                    return null;
                  });
    }
  }

  private boolean isWelcome() {
    if (setting == EarlyHints.OFF || sink.protocol().equals("HTTP/1.0")) {
      return false;
    }
    return setting == EarlyHints.ALL
        || !sink.protocol().equals("HTTP/1.1")
        || request.headers().stream()
            .noneMatch(line -> PROXYS_HEADER.matcher(line.name()).matches());
  }
}
