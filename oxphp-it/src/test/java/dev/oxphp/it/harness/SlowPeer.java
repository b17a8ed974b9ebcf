package dev.oxphp.it.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** A server for one connection, which keeps its client waiting until the test lets it answer. */
public final class SlowPeer implements AutoCloseable {
  public enum Kind {
    TCP,
    UNIX,
    /** Stalls before its handshake. */
    TLS_HANDSHAKE,
    /** Stalls after it. */
    TLS
  }

  private static final String PASSWORD = "throwaway";
  private static SSLContext tls;

  private final CountDownLatch open = new CountDownLatch(1);
  private final Closeable listener;
  private final String address;
  private final Path socketFile = Path.of("/tmp", "oxphp-peer-" + java.util.UUID.randomUUID());

  /** It reads up to an empty line, and answers with an HTTP response whose body is "late". */
  public SlowPeer(Kind kind) throws IOException {
    Callable<Void> serve;
    if (kind == Kind.UNIX) {
      var channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
      listener = channel.bind(UnixDomainSocketAddress.of(socketFile));
      address = socketFile.toString();
      serve =
          () -> {
            try (var client = channel.accept()) {
              return answer(Channels.newInputStream(client), Channels.newOutputStream(client));
            }
          };
    } else {
      InetAddress loopback = InetAddress.getLoopbackAddress();
      ServerSocket socket =
          kind == Kind.TCP
              ? new ServerSocket(0, 1, loopback)
              : tls().getServerSocketFactory().createServerSocket(0, 1, loopback);
      listener = socket;
      address = "127.0.0.1:" + socket.getLocalPort();
      serve =
          () -> {
            try (Socket client = socket.accept()) {
              if (kind == Kind.TLS) {
                ((SSLSocket) client).startHandshake();
              }
              return answer(client.getInputStream(), client.getOutputStream());
            }
          };
    }
    CompletableFuture.runAsync(() -> Workspace.unchecked(serve), task -> new Thread(task).start());
  }

  private Void answer(InputStream in, OutputStream out) throws IOException, InterruptedException {
    open.await();
    BufferedReader lines = new BufferedReader(new InputStreamReader(in, ISO_8859_1));
    while (!lines.readLine().isEmpty()) {}
    out.write(
        "HTTP/1.1 200 OK\r\nContent-Length: 4\r\nConnection: close\r\n\r\nlate"
            .getBytes(ISO_8859_1));
    return null;
  }

  private static synchronized SSLContext tls() {
    if (tls == null) {
      Path file = Workspace.folder("tls").resolve("peer.p12");
      Workspace.output(
          Workspace.jdkTool("keytool"),
          "-genkeypair",
          "-keyalg",
          "EC",
          "-dname",
          "CN=localhost",
          "-keystore",
          file.toString(),
          "-storepass",
          PASSWORD);
      tls =
          Workspace.unchecked(
              () -> {
                KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
                keys.init(
                    KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray()),
                    PASSWORD.toCharArray());
                SSLContext context = SSLContext.getInstance("TLS");
                context.init(keys.getKeyManagers(), null, null);
                return context;
              });
    }
    return tls;
  }

  /** Host and port, or the path of a Unix socket. */
  public String address() {
    return address;
  }

  public void answer() {
    open.countDown();
  }

  @Override
  public void close() throws IOException {
    answer();
    listener.close();
    Files.deleteIfExists(socketFile);
  }
}
