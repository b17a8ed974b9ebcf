package dev.oxphp.standalone.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.engine.log.Log;
import io.undertow.Undertow;
import io.undertow.server.HttpHandler;
import io.undertow.util.HttpString;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class SendTimeoutTest {
  private static final int PERIOD_MILLIS = 100;

  private final Logger logger = Logger.getLogger(Log.NAME);
  private Undertow server;

  private Socket request(HttpHandler handler) throws IOException {
    server =
        Undertow.builder()
            .addHttpListener(
                0,
                "127.0.0.1",
                exchange -> {
                  SendTimeout.watch(exchange, PERIOD_MILLIS, waiting -> {});
                  handler.handleRequest(exchange);
                })
            .build();
    server.start();
    Socket socket =
        new Socket(
            "127.0.0.1",
            ((InetSocketAddress) server.getListenerInfo().get(0).getAddress()).getPort());
    socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
    return socket;
  }

  @AfterEach
  void stop() {
    logger.setFilter(null);
    server.stop();
  }

  @Test
  void aClientThatStopsReadingIsDroppedAndLogged() throws Exception {
    List<String> lines = new CopyOnWriteArrayList<>();
    logger.setFilter(line -> !lines.add(line.getMessage()));
    int length = 32 << 20;
    CountDownLatch closed = new CountDownLatch(1);
    try (Socket socket =
        request(
            exchange -> {
              exchange.getConnection().addCloseListener(connection -> closed.countDown());
              exchange.getResponseHeaders().put(new HttpString("X-Request-ID"), "r1");
              exchange.getResponseSender().send(ByteBuffer.allocate(length));
            })) {
      closed.await();
      assertThat(socket.getInputStream().readAllBytes().length).isLessThan(length);
    }
    assertThat(lines)
        .singleElement()
        .asString()
        .contains("stopped reading", "\"request_id\":\"r1\"");
  }

  @Test
  void aStreamMayStayQuietForLonger() throws Exception {
    try (Socket socket =
        request(
            exchange ->
                exchange.dispatch(
                    same -> {
                      exchange.startBlocking();
                      exchange.getOutputStream().write('a');
                      exchange.getOutputStream().flush();
                      Thread.sleep(4 * PERIOD_MILLIS);
                      exchange.getOutputStream().write('b');
                    }))) {
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8)).endsWith("ab");
    }
  }
}
