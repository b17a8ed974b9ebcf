package dev.oxphp.standalone.connection;

import dev.oxphp.engine.pool.ErrorResponse;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.Headers;

/** Answers for requests that a gate does not admit. */
final class Refusals {
  private Refusals() {}

  static void overloaded(HttpServerExchange exchange) {
    exchange.getResponseHeaders().put(Headers.RETRY_AFTER, ErrorResponse.RETRY_AFTER.value());
    send(exchange, 529, "The server is overloaded.");
  }

  static void send(HttpServerExchange exchange, int status, String text) {
    exchange.setStatusCode(status).setPersistent(false);
    exchange.getResponseHeaders().put(Headers.CONTENT_TYPE, "text/plain");
    exchange.getResponseSender().send(text + "\n");
  }
}
