package dev.oxphp.standalone.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.undertow.server.HttpServerExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;

/** Raw sockets to a listener, whose budget must be empty again after each test. */
abstract class ListenerFixture {
  /** Requests that the handler has left unanswered. */
  final BlockingQueue<HttpServerExchange> held = new LinkedBlockingQueue<>();

  Listener listener;

  private final List<Socket> sockets = new ArrayList<>();

  @AfterEach
  void everyConnectionGivesItsShareBack() throws Exception {
    for (Socket socket : sockets) {
      socket.close();
    }
    held.forEach(exchange -> exchange.getIoThread().execute(exchange::endExchange));
    await(() -> listener.usedHeapBytes() == 0);
    listener.close();
  }

  Socket plain() throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), listener.port());
    sockets.add(socket);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(60_000);
    return socket;
  }

  static Socket send(Socket socket, String bytes) throws IOException {
    socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
    return socket;
  }

  /** Up to a close or a reset. */
  static String readAll(Socket socket) throws IOException {
    ByteArrayOutputStream read = new ByteArrayOutputStream();
    try {
      socket.getInputStream().transferTo(read);
    } catch (SocketTimeoutException e) {
      throw e;
    } catch (IOException reset) {
      // That is an end too.
    }
    return read.toString(ISO_8859_1);
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      assertThat(tries).as("tries, 5 ms apart").isLessThan(6000);
      Thread.sleep(5);
    }
  }
}
