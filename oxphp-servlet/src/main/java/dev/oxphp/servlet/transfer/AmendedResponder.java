package dev.oxphp.servlet.transfer;

import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.Responder;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Changes PHP's response on its way to the transfer, and sends its hints ahead. */
record AmendedResponder(
    Responder transfer,
    UnaryOperator<PhpResponse> amendment,
    Consumer<List<Header>> hints,
    RequestHandle handle)
    implements Responder, RequestHandle.Owner {
  @Override
  public void respond(PhpResponse response) {
    transfer.respond(amendment.apply(response));
  }

  @Override
  public void hint(List<Header> headers) {
    hints.accept(headers);
  }

  @Override
  public void abort() {
    transfer.abort();
  }

  @Override
  public void ended() {
    handle.leftPhp();
  }
}
