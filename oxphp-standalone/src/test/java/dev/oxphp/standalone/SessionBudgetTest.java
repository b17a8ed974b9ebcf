package dev.oxphp.standalone;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.undertow.Undertow;
import io.undertow.server.session.InMemorySessionManager;
import io.undertow.server.session.Session;
import io.undertow.server.session.SessionCookieConfig;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SessionBudgetTest {
  private final InMemorySessionManager sessions = new InMemorySessionManager("test");

  // Undertow creates a session only for a real connection.
  private final Undertow server =
      Undertow.builder()
          .addHttpListener(
              0,
              "127.0.0.1",
              exchange ->
                  exchange
                      .getResponseSender()
                      .send(sessions.createSession(exchange, new SessionCookieConfig()).getId()))
          .build();

  @BeforeEach
  void start() {
    sessions.setDefaultSessionTimeout(0);
    sessions.registerSessionListener(new SessionBudget(100));
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop();
  }

  @Test
  void theSessionThatWasWrittenLongestAgoMakesRoom() throws IOException {
    Session first = sessionOf(40);
    sessionOf(40);
    first.setAttribute("data", "b".repeat(50));

    Session third = sessionOf(40);

    assertThat(sessions.getActiveSessions()).containsOnly(first.getId(), third.getId());
  }

  @Test
  void whatIsRemovedOrEndedNoLongerCounts() throws IOException {
    Session emptied = sessionOf(90);
    emptied.removeAttribute("data");
    sessionOf(90).invalidate(null);

    Session last = sessionOf(100);

    assertThat(sessions.getActiveSessions()).containsOnly(emptied.getId(), last.getId());
  }

  private Session sessionOf(int bytes) throws IOException {
    URI url = URI.create("http:/" + server.getListenerInfo().get(0).getAddress());
    try (InputStream id = url.toURL().openStream()) {
      Session session = sessions.getSession(new String(id.readAllBytes(), US_ASCII));
      session.setAttribute("data", "a".repeat(bytes));
      return session;
    }
  }
}
